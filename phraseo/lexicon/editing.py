"""Editing."""

from phraseo.lexicon.sources import Sources


class Editing(Sources):
    pass
