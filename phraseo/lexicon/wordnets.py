"""Wordnets."""

from phraseo.lexicon.sources import Sources


class Wordnets(Sources):
    pass
