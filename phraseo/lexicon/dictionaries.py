"""Dictionaries."""

from phraseo.lexicon.sources import Sources


class Dictionaries(Sources):
    pass
