"""Tables for annotations."""
