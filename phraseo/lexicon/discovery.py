"""Discovery."""

from phraseo.lexicon.sources import Sources


class Discovery(Sources):
    pass
