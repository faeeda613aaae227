"""Spaces."""

from phraseo.lexicon.sources import Sources


class Spaces(Sources):
    pass
