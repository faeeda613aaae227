"""What harvests have parsed of indexed texts, and which of it belongs to each expression.

Each harvest is a source with one shard, and a record for each expression that it completed. A
record names the sentences that were chosen for it, which earlier harvests may have parsed. They
are all the sentences that could hold it, or a random share of them. So its lines are those of a
larger corpus, whose size is known, while they say nothing of expressions with other words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

import numpy as np

from phraseo.arrays import Array, load_arrays, locate
from phraseo.corpus.excerpts import Excerpts
from phraseo.corpus.shard import Shard, open_corpus
from phraseo.corpus.text_index import TextIndex
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.entry import Entry
from phraseo.model.forms import identity
from phraseo.model.shapes import fixed_words
from phraseo.model.source import Source

HARVEST_FILE = "harvest.arrays"
_heeded: ContextVar[bool] = ContextVar("harvests_heeded", default=True)


@contextmanager
def without_harvests() -> Iterator[None]:
    """Inside, every expression has the lines of the counted corpora alone."""
    token = _heeded.set(False)
    try:
        yield
    finally:
        _heeded.reset(token)


@dataclass(frozen=True)
class HarvestRecord:
    harvest: int
    number: int
    """The id of its source, and its place there."""
    text: int
    lemmas: str
    identity: str
    entry_id: str
    sentences: int
    candidates: int
    """How many sentences were chosen, and how many could hold the expression."""
    words: int
    """How many words of the text the chosen ones stand for."""


def lemmas_of(entry: Entry) -> str:
    """Its fixed words, each with its alternatives."""
    parts = map(entry.components.__getitem__, fixed_words(entry))
    return " ".join(sorted("/".join(sorted({part.lemma, *part.alternatives})) for part in parts))


def _words(lemmas: str) -> list[set[str]]:
    return [{*word.split("/")} for word in lemmas.split()]


def _covers(sought: list[set[str]], words: list[set[str]]) -> bool:
    return all(any(word <= alternatives for word in words) for alternatives in sought)


class HarvestedText:
    def __init__(self, text: Source, harvests: Sequence[Source], sources: Sources) -> None:
        self.source, self._folder_of = text, sources.folder_of
        self._harvests = [each for each in harvests if each.details["text"] == text.id]
        self.records: dict[str, list[HarvestRecord]] = {}
        for harvest in self._harvests:
            for number, said in enumerate(harvest.details["records"]):
                record = HarvestRecord(harvest.id, number, text.id, *said)
                self.records.setdefault(record.lemmas, []).append(record)

    @cached_property
    def index(self) -> TextIndex:
        return TextIndex(self._folder_of(self.source.id))

    def record(self, entry: Entry, any_wording: bool = False) -> HarvestRecord | None:
        """The largest harvest that serves an expression.

        That is its own; or, for an entry, that of any expression whose words it has. *Pay no
        attention* stands only in sentences that were chosen for *pay attention*.
        """
        if not (self.records and _heeded.get()):
            return None
        lemmas = lemmas_of(entry)
        own = self.records.get(lemmas, [])
        if entry.id:
            words = _words(lemmas)
            others = (key for word in {*chain(*words)} for key in self._by_lemma.get(word, ()))
            wider = (key for key in sorted({*others}) if _covers(_words(key), words))
            own = [record for key in wider for record in self.records[key]]
        elif own and not any_wording:
            own = [each for each in own if each.identity == identity(entry)]
        return max(own, key=lambda each: (each.words, each.lemmas == lemmas), default=None)

    def had_other_words(self, entry: Entry) -> bool:
        """Whether it was harvested, and its words have changed since."""
        every = chain.from_iterable(self.records.values())
        return (
            bool(entry.id) and not self.record(entry) and any(r.entry_id == entry.id for r in every)
        )

    @cached_property
    def _by_lemma(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self.records:
            for lemma in max(_words(key), key=len, default=()):
                found[lemma].append(key)
        return found

    @cached_property
    def shards(self) -> list[Shard]:
        """All that has been parsed."""
        return [
            shard
            for each in self._harvests
            for shard in open_corpus(
                self._folder_of(each.id), self.source.name, each.details["shards"]
            )
        ]

    @cached_property
    def parsed(self) -> tuple[Array, Array]:
        """The numbers of those sentences in the text, sorted, and the shard that has each."""
        held = [shard.arrays["indexed"] for shard in self.shards]
        numbers = np.concatenate([np.zeros(0, int), *held])
        order = np.argsort(numbers)
        return numbers[order], np.arange(len(held)).repeat([*map(len, held)])[order]

    def excerpts(self, record: HarvestRecord) -> list[Shard]:
        arrays = load_arrays(self._folder_of(record.harvest) / HARVEST_FILE)[0]
        chosen, (numbers, holders) = arrays[str(record.number)], self.parsed
        of = partial(Excerpts, index=self.index, chosen=chosen)
        return [of(self.shards[at]) for at in np.unique(holders[locate(numbers, chosen)]).tolist()]
