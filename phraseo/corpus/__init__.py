"""Columnar corpus shards: reading, dialects, edges, counting and matching."""
