"""Variation."""

from phraseo.lexicon.sources import Sources


class Variation(Sources):
    pass
