"""Annotation."""

from phraseo.lexicon.sources import Sources


class Annotation(Sources):
    pass
