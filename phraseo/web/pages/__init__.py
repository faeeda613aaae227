"""The pages, one module to a kind of work."""
