"""The people who may sign in to the workbench."""

from sqlalchemy import Column, Table, Text

from phraseo.schema.base import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password", Text, nullable=False),  # scrypt$N$r$p$salt$hash
)
