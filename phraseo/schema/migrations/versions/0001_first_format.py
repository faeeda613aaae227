"""The first format."""

from alembic import op

from phraseo.schema.versions import all_tables

revision = "0001"
down_revision = None


def upgrade() -> None:
    all_tables().create_all(op.get_bind())
