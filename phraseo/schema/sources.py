"""Tables for the lexicon's settings and for the record of its imports."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text

from phraseo.schema.base import metadata

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

FOLDERS = "folders"
"""The setting that holds the marks of the folders that may use a database on a server."""

# A table whose `source_id` column points here holds imported rows. They are written in short
# batches while the source is unpublished, so readers must keep to the ids of published sources.
sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("checksum", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("licence", Text, nullable=False),
    Column("imported_at", Text, nullable=False),
    Column("sizes", JSON, nullable=False),
    Column("details", JSON, nullable=False),
    Column("published", Boolean, nullable=False),
    sqlite_autoincrement=True,
)
