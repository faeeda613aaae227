"""Entries, words and synsets as a graph."""

from phraseo.lexicon.wordnet_imports import WordnetImports


class Graph(WordnetImports):
    pass
