"""Corpora."""

from phraseo.lexicon.sources import Sources


class Corpora(Sources):
    pass
