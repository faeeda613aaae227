"""Search."""

from phraseo.lexicon.sources import Sources


class Search(Sources):
    pass
