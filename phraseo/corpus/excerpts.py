"""A shard of harvested sentences, as one expression sees it."""

import numpy as np

from phraseo.arrays import Array, spread
from phraseo.corpus.shard import Shard
from phraseo.corpus.text_index import TextIndex


class Excerpts(Shard):
    """Its index by lemma has only the chosen sentences, so nothing is matched in the others.

    The array `indexed` has the number in the text of the sentence that begins at each of `gaps`.
    """

    def __init__(self, whole: Shard, index: TextIndex, chosen: Array) -> None:
        edges = whole.starts[np.append(whole.arrays["gaps"], -1)]
        own = np.flatnonzero(np.isin(whole.arrays["indexed"], chosen))
        words = spread(edges[own], edges[own + 1])[1]
        lemmas = whole.lemma[words]
        postings = {
            "postings": words[np.argsort(lemmas, kind="stable")],
            "posting_starts": np.append(0, np.bincount(lemmas, None, len(whole.lemmas)).cumsum()),
        }
        super().__init__({**whole.arrays, **postings}, whole.about)
        self.corpus, self.repeats, self.index = whole.corpus, whole.repeats, index

    def numbers(self, sentences: Array) -> Array:
        """Where sentences are in the whole text."""
        return self.arrays["indexed"][self.arrays["gaps"].searchsorted(sentences, "right") - 1]

    def beyond(self, sentence: int, reach: int) -> tuple[list[str], list[str]]:
        return self.index.around(int(self.numbers(np.array(sentence))), reach)
