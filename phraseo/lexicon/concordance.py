"""Concordance."""

from phraseo.lexicon.sources import Sources


class Concordance(Sources):
    pass
