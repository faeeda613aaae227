"""Graph."""

from phraseo.lexicon.sources import Sources


class Graph(Sources):
    pass
