"""Care."""

from phraseo.lexicon.sources import Sources


class Care(Sources):
    pass
