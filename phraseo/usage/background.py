"""What a lexicon can tell a classifier, beyond the texts themselves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from phraseo.arrays import Array, unit
from phraseo.model.forms.vocabulary import Vocabulary
from phraseo.model.language import Language
from phraseo.spaces.space import Space
from phraseo.usage.cohesion import WordVectors
from phraseo.usage.forms import Form
from phraseo.usage.uses import Use, UseText, located, read_passage

SAMPLE = 5000


@dataclass(frozen=True)
class Background:
    language: Language
    vocabulary: Vocabulary
    canonical: Mapping[str, frozenset[Form]] = field(default_factory=dict)
    """The canonical forms of the expressions that the corpora attest well enough."""
    vectors: WordVectors | None = None
    classes: Callable[[list[str]], Mapping[str, Sequence[str]]] | None = None
    """The wordnet classes of lemmas."""
    encode: Callable[[Sequence[UseText]], Array] | None = None

    def passages(self, uses: Sequence[Use]) -> list[UseText]:
        lemma = cache(self.vocabulary.lemma)
        return [read_passage(located(use, self.vocabulary), lemma) for use in uses]


def space_vectors(space: Space, language: Language, lemmas: list[str]) -> Array:
    """Vectors for content words of any part of speech, without what all words share."""
    readings = [unit(space.vectors(lemmas, upos)) for upos in ("NOUN", "VERB", "ADJ")]
    summed = unit(np.sum(readings, axis=0))
    summed[[lemma in language.function_words for lemma in lemmas]] = 0
    shared = space.directions[:: 1 + len(space.directions) // SAMPLE].mean(axis=0)
    return np.asarray(summed - summed.any(axis=1, keepdims=True) * shared)
