"""Variants."""

from phraseo.lexicon.sources import Sources


class Variants(Sources):
    pass
