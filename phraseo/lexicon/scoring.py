"""Scoring."""

from phraseo.lexicon.sources import Sources


class Scoring(Sources):
    pass
