"""Tables for entries."""
