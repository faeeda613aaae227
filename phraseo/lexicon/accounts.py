"""Accounts."""

from phraseo.lexicon.sources import Sources


class Accounts(Sources):
    pass
