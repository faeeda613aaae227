"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_accounts")),
    )
    op.create_table(
        "annotation_moves",
        sa.Column("change_id", sa.Integer(), nullable=False),
        sa.Column("retired", sa.Integer(), nullable=True),
        sa.Column("added", sa.Integer(), nullable=True),
    )
    op.create_index(
        op.f("ix_annotation_moves_change_id"), "annotation_moves", ["change_id"], unique=False
    )
    op.create_table(
        "annotations",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("annotator", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("sense_id", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("adjudicated", sa.Boolean(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column("sentence_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("made_at", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_annotations")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_annotations_entry_id_current"),
        "annotations",
        ["entry_id", "current"],
        unique=False,
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("made_at", sa.Text(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("undoes", sa.Integer(), nullable=True),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("imported", sa.JSON(), nullable=False),
        sa.Column("withdrawn", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_changes")),
    )
    op.create_table(
        "components",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
        sa.Column("upos", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=True),
    )
    op.create_index(op.f("ix_components_entry_id"), "components", ["entry_id"], unique=False)
    op.create_index(
        op.f("ix_components_lemma_upos_entry_id"),
        "components",
        ["lemma", "upos", "entry_id"],
        unique=False,
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column(
            "language", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column(
            "form_key", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("flat", sa.Boolean(), nullable=False),
        sa.Column("edited", sa.Boolean(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entries")),
    )
    op.create_index(
        op.f("ix_entries_form_key_language_id"),
        "entries",
        ["form_key", "language", "id"],
        unique=False,
    )
    op.create_index(op.f("ix_entries_identity"), "entries", ["identity"], unique=False)
    op.create_table(
        "entry_sources",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
    )
    op.create_index(op.f("ix_entry_sources_entry_id"), "entry_sources", ["entry_id"], unique=False)
    op.create_index(op.f("ix_entry_sources_source"), "entry_sources", ["source"], unique=False)
    op.create_table(
        "former_names",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
    )
    op.create_index(op.f("ix_former_names_entry_id"), "former_names", ["entry_id"], unique=False)
    op.create_index(op.f("ix_former_names_name"), "former_names", ["name"], unique=False)
    op.create_table(
        "links",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("variant_kind", sa.Text(), nullable=True),
    )
    op.create_index(op.f("ix_links_entry_id"), "links", ["entry_id"], unique=False)
    op.create_index(op.f("ix_links_target"), "links", ["target"], unique=False)
    op.create_table(
        "lookup_keys",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
    )
    op.create_index(op.f("ix_lookup_keys_entry_id"), "lookup_keys", ["entry_id"], unique=False)
    op.create_index(op.f("ix_lookup_keys_key"), "lookup_keys", ["key"], unique=False)
    op.create_table(
        "observations",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("strength", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("entry_id", "dimension", "value", name=op.f("pk_observations")),
    )
    op.create_index(
        op.f("ix_observations_dimension_value_strength_count"),
        "observations",
        ["dimension", "value", "strength", "count"],
        unique=False,
    )
    op.create_table(
        "redirects",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("successor", sa.Text(), nullable=False),
    )
    op.create_index(op.f("ix_redirects_entry_id"), "redirects", ["entry_id"], unique=False)
    op.create_table(
        "revisions",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("change_id", sa.Integer(), nullable=False),
        sa.Column("document", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("entry_id", "revision", name=op.f("pk_revisions")),
    )
    op.create_index(op.f("ix_revisions_change_id"), "revisions", ["change_id"], unique=False)
    op.create_table(
        "scores",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("lemmas", sa.Text(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=True),
        sa.Column("pair_frequency", sa.Integer(), nullable=True),
        sa.Column("per_million", sa.Double(), nullable=True),
        sa.Column("pmi", sa.Double(), nullable=True),
        sa.Column("log_dice", sa.Double(), nullable=True),
        sa.Column("lexical_fixedness", sa.Double(), nullable=True),
        sa.Column("syntactic_fixedness", sa.Double(), nullable=True),
        sa.Column("fixedness", sa.Double(), nullable=True),
        sa.Column("idiomaticity", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("entry_id", name=op.f("pk_scores")),
    )
    op.create_index(op.f("ix_scores_fixedness"), "scores", ["fixedness"], unique=False)
    op.create_index(op.f("ix_scores_frequency"), "scores", ["frequency"], unique=False)
    op.create_index(op.f("ix_scores_idiomaticity"), "scores", ["idiomaticity"], unique=False)
    op.create_index(
        op.f("ix_scores_lexical_fixedness"), "scores", ["lexical_fixedness"], unique=False
    )
    op.create_index(op.f("ix_scores_log_dice"), "scores", ["log_dice"], unique=False)
    op.create_index(op.f("ix_scores_pair_frequency"), "scores", ["pair_frequency"], unique=False)
    op.create_index(op.f("ix_scores_per_million"), "scores", ["per_million"], unique=False)
    op.create_index(op.f("ix_scores_pmi"), "scores", ["pmi"], unique=False)
    op.create_index(
        op.f("ix_scores_syntactic_fixedness"), "scores", ["syntactic_fixedness"], unique=False
    )
    op.create_table(
        "search_definitions",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_search_definitions")),
    )
    op.create_table(
        "search_entries",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column(
            "id", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column(
            "words", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column(
            "language", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column(
            "category", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=True
        ),
        sa.Column(
            "status", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_search_entries")),
        sa.UniqueConstraint("id", name=op.f("uq_search_entries_id")),
    )
    op.create_index(
        op.f("ix_search_entries_words_id"), "search_entries", ["words", "id"], unique=False
    )
    op.create_table(
        "search_terms",
        sa.Column(
            "term", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("term", "number", name=op.f("pk_search_terms")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "search_vocabulary",
        sa.Column(
            "word", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column(
            "backwards",
            sa.Text().with_variant(sa.Text(collation="C"), "postgresql"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("word", name=op.f("pk_search_vocabulary")),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_search_vocabulary_backwards"), "search_vocabulary", ["backwards"], unique=False
    )
    op.create_table(
        "sense_synsets",
        sa.Column("entry_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("synset", sa.Text(), nullable=False),
    )
    op.create_index(op.f("ix_sense_synsets_entry_id"), "sense_synsets", ["entry_id"], unique=False)
    op.create_index(op.f("ix_sense_synsets_synset"), "sense_synsets", ["synset"], unique=False)
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_settings")),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("checksum", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("imported_at", sa.Text(), nullable=False),
        sa.Column("sizes", sa.JSON(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sources")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "synset_keys",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("synset", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
    )
    op.create_table(
        "synset_relations",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("synset", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
    )
    op.create_table(
        "synset_words",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("synset", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("upos", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("phraset", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "synsets",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("examples", sa.Text(), nullable=False),
        sa.Column("gap", sa.Boolean(), nullable=False),
    )
    op.create_index(op.f("ix_synsets_id"), "synsets", ["id"], unique=False)
    op.create_table(
        "verb_classes",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("subclass", sa.Text(), nullable=False),
        sa.Column("lemma", sa.Text(), nullable=False),
    )
