"""Readers, one for each input format."""
