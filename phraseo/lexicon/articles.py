"""Articles."""

from phraseo.lexicon.sources import Sources


class Articles(Sources):
    pass
