"""SQL tables, migrations and connections."""
