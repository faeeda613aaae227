"""LinkedData."""

from phraseo.lexicon.sources import Sources


class LinkedData(Sources):
    pass
