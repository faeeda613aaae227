"""Tagging."""

from phraseo.lexicon.sources import Sources


class Tagging(Sources):
    pass
