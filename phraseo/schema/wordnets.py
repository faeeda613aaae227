"""Tables for wordnets, the interlingual index and verb classes.

A synset id names its wordnet and version (`pwn30-00358431-v`), so several sources can speak of one
synset. Words and relations are read whole, into the index that walks use, and need no SQL index.
"""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from phraseo.schema.base import metadata


def _source_id() -> Column[int]:
    return Column("source_id", Integer, nullable=False)


synsets = Table(
    "synsets",
    metadata,
    _source_id(),
    Column("id", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    Column("definition", Text, nullable=False),
    Column("examples", Text, nullable=False),  # one a line
    Column("gap", Boolean, nullable=False),  # the language has no word for it
)

synset_words = Table(
    "synset_words",
    metadata,
    _source_id(),
    Column("synset", Text, nullable=False),
    Column("position", Integer, nullable=False),  # among the words of the synset
    Column("language", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("upos", Text, nullable=False),
    Column("rank", Integer, nullable=False),  # among the senses of the word, commonest first
    Column("phraset", Boolean, nullable=False),
)

# One row stands for a relation and its inverse.
synset_relations = Table(
    "synset_relations",
    metadata,
    _source_id(),
    Column("synset", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("target", Text, nullable=False),
)

# What joins synsets of different wordnets: an interlingual id (`i23504`) or a sense key.
synset_keys = Table(
    "synset_keys",
    metadata,
    _source_id(),
    Column("synset", Text, nullable=False),
    Column("key", Text, nullable=False),
)

verb_classes = Table(
    "verb_classes",
    metadata,
    _source_id(),
    Column("name", Text, nullable=False),
    Column("subclass", Text, nullable=False),
    Column("lemma", Text, nullable=False),
)
