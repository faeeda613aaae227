"""Usage."""

from phraseo.lexicon.sources import Sources


class Usage(Sources):
    pass
