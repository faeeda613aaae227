"""The corpora and counts of one language."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain

import numpy as np

from phraseo.arrays import Array, Strings, load_arrays
from phraseo.corpus.batch import Batch
from phraseo.corpus.counts import COUNTS_FILE, PairCounts
from phraseo.corpus.matcher import Matches, Unsettled, all_candidates
from phraseo.corpus.settling import Totals, settle
from phraseo.corpus.shard import Shard, open_corpus
from phraseo.corpus.template_making import Typed, template_of
from phraseo.corpus.templates import Template
from phraseo.errors import NotFoundError, suggestion
from phraseo.interface import command, option
from phraseo.lexicon.resources.harvested import HarvestedText, HarvestRecord
from phraseo.lexicon.resources.word_table import WordTable
from phraseo.lexicon.storage.cache import Cache, Derived, Stored
from phraseo.lexicon.storage.sources import Sources
from phraseo.model.entry import Entry
from phraseo.model.patterns import RELATIONS
from phraseo.model.source import COUNTED, HARVEST, INDEXED, OWN_SCHEME, Source

KEPT_TEMPLATES, KEPT_HARVESTS = 1 << 15, 64

_SHARDS, _OWN_COUNTS = Derived("shards"), Derived("counts of")
_COUNTS, _LEMMAS = Derived("counts", COUNTED), Derived("lemmas", COUNTED)
_WORDS, _TEMPLATES = Derived("words", ("corpus",)), Derived("templates", ("corpus",))
_TEXTS, _EXCERPTS = (Derived(name, ("corpus", HARVEST)) for name in ("texts", "excerpts"))


def uncounted_scheme(subject: str) -> str:
    return (
        f"{subject} is not counted, because its labels are of no known scheme. To count it, map "
        f"them to Universal Dependencies in a .toml table, and name that with {option('dialect')} "
        f"in {command('import corpus')}."
    )


@dataclass(eq=False)
class Corpora:
    _language: str
    _listed: Sequence[Source]
    _sources: Sources
    _cache: Cache
    records: tuple[HarvestRecord, ...] = ()
    """The harvests of one expression. They add to `chosen_shards`, and never to `shards`."""

    def __post_init__(self) -> None:
        self.all = [source for source in self._listed if source.kind == "corpus"]
        self.counted = [s for s in self._listed if s.kind in COUNTED and s.details["statistics"]]
        """The corpora and tables of counts that figures come from."""
        self.with_lines = [source for source in self.counted if source.kind == "corpus"]

    @property
    def shards(self) -> list[Shard]:
        """The shards that figures come from."""
        return self.shards_of(self.with_lines)

    def shards_of(self, sources: Iterable[Source]) -> list[Shard]:
        def opened(source: Source) -> list[Shard]:
            folder, files = self._sources.folder_of(source.id), source.details["shards"]
            make = partial(open_corpus, folder, source.name, files)
            return self._cache.value(_SHARDS, make, source.name, source.id)

        return [*chain.from_iterable(map(opened, sources))]

    @cached_property
    def texts(self) -> list[HarvestedText]:
        """The corpora that are samples of indexed texts."""
        if not (sampled := [each for each in self.all if INDEXED in each.sizes]):
            return []
        harvests = [each for each in self._listed if each.kind == HARVEST]
        return self._cache.value(
            _TEXTS, lambda: [HarvestedText(each, harvests, self._sources) for each in sampled]
        )

    def of_entry(self, entry: Entry, any_wording: bool = False) -> "Corpora":
        records = tuple(filter(None, (text.record(entry, any_wording) for text in self.texts)))
        return replace(self, records=records) if records != self.records else self

    @property
    def scale(self) -> float:
        """How many times as much text `records` and the counted corpora stand for, as those do."""
        counted = {source.id: source.sizes["words"] for source in self.with_lines}
        added = sum(record.words for record in self.records if record.text in counted)
        return 1 + added / (sum(counted.values()) or 1)

    @property
    def capped(self) -> bool:
        return any(record.sentences < record.candidates for record in self.records)

    def all_parsed(self, sources: Sequence[Source]) -> list[Shard]:
        """The shards of some corpora, and all that has been harvested from their texts."""
        harvested = (text.shards for text in self.texts if text.source in sources)
        return [*self.shards_of(sources), *chain.from_iterable(harvested)]

    @cached_property
    def _excerpts(self) -> dict[int, list[Shard]]:
        def make() -> dict[int, list[Shard]]:
            texts = {text.source.id: text for text in self.texts}
            return {each.text: texts[each.text].excerpts(each) for each in self.records}

        slot = hash(self.records) % KEPT_HARVESTS
        return self._cache.value(_EXCERPTS, make, slot, self.records) if self.records else {}

    @property
    def excerpts(self) -> list[Shard]:
        """What has been harvested for the expression from the counted corpora's texts."""
        return [each for source in self.with_lines for each in self._excerpts.get(source.id, ())]

    def _searched(self, sources: Sequence[Source]) -> list[Shard]:
        harvested = (self._excerpts.get(source.id, ()) for source in sources)
        return [*self.shards_of(sources), *chain.from_iterable(harvested)]

    def chosen_shards(self, names: Sequence[str]) -> list[Shard]:
        """The shards that hold the named corpora and files.

        With no names, those that figures come from. If there are none, the examples stand in.
        """
        if not names:
            return self._searched(self.with_lines or self.all)
        shards = self._searched(self.all)
        held = [{shard.corpus, *(each["file"] for each in shard.documents)} for shard in shards]
        known = sorted(set().union(*held))
        for name in names:
            if name not in known:
                raise NotFoundError(
                    f"There is no corpus or file named '{name}'. {suggestion(name, known)}"
                )
        return [shard for shard, has in zip(shards, held, strict=True) if has.intersection(names)]

    @property
    def lack_of_lines(self) -> str | None:
        """Why no figure has lines behind it, if that is so."""
        if self.with_lines:
            return None
        if self._unmapped:
            return self._unmapped
        reason = f"The lexicon has no corpus in '{self._language}'."
        if self.counted:
            reason = "The figures come from counts alone, which have no lines."
        if names := ", ".join(source.name for source in self.all):
            reason = reason if self.counted else "No corpus is counted."
            reason += f" Lines are shown from {names}, which no figure counts."
        return f"{reason} Add a corpus with {command('import corpus')}."

    @property
    def lack_of_counts(self) -> str | None:
        if self.counted:
            return None
        if self._unmapped:
            return self._unmapped
        advice = f"Add some with {command('import corpus')}."
        if names := ", ".join(source.name for source in self.all):
            counted = f"Add a corpus to count with {command('import corpus')}."
            return f"No corpus is counted, as {names} is kept for its lines only. {counted}"
        return f"The lexicon has no corpus or counts in this language. {advice}"

    @property
    def _unmapped(self) -> str | None:
        names = [each.name for each in self.all if OWN_SCHEME in each.details.get("dialects", ())]
        return uncounted_scheme(f"The corpus {names[0]}") if names else None

    def require_counts(self) -> None:
        if lack := self.lack_of_counts:
            raise NotFoundError(lack)

    @property
    def pairs(self) -> PairCounts:
        """The counts of all corpora and imported tables together."""

        def merge() -> Stored:
            merged = PairCounts.merged(map(self._read_pairs, self.counted))
            return merged.arrays, merged.about

        def load() -> PairCounts:
            return PairCounts(*(self._cache.arrays(_COUNTS, merge) if self.counted else merge()))

        alone = len(self.counted) == 1
        return self.pairs_of(self.counted[0]) if alone else self._cache.value(_COUNTS, load)

    def pairs_of(self, source: Source) -> PairCounts:
        read = partial(self._read_pairs, source)
        return self._cache.value(_OWN_COUNTS, read, source.name, source.id)

    def _read_pairs(self, source: Source) -> PairCounts:
        return PairCounts(*load_arrays(self._sources.folder_of(source.id) / COUNTS_FILE))

    def commonest_relation(self, head: str, dependent: str) -> str | None:
        counts = {relation: self.pairs[relation].count(head, dependent) for relation in RELATIONS}
        return max(counts, key=counts.__getitem__) if any(counts.values()) else None

    def lemma_frequencies(self, lemmas: Iterable[str]) -> dict[str, int]:
        """How often each lemma occurs in the corpora; with counts alone, in all pairs."""
        (known, uses), names = self.lemma_table, list(set(lemmas))
        return dict(zip(names, uses[known.find_all(names)].tolist(), strict=True))

    @property
    def lemma_table(self) -> tuple[Strings, Array]:
        def make() -> Stored:
            shards, counts = self.shards, Counter[str]()
            tables = [(each.lemmas, np.diff(each.arrays["posting_starts"])) for each in shards]
            for pairs in () if shards else map(self.pairs.__getitem__, RELATIONS):
                tables.append((pairs.heads, pairs.arrays["head_totals"]))
                tables.append((pairs.dependents, pairs.arrays["dependent_totals"]))
            for words, totals in tables:
                counts.update(dict(zip(words.tolist(), totals.tolist(), strict=True)))
            ordered = sorted(counts)
            uses = np.array([*map(counts.__getitem__, ordered), 0])  # the last is for the unseen
            return Strings.of(ordered).arrays("lemmas") | {"uses": uses}, {}

        table = self._cache.arrays(_LEMMAS, make)[0]
        return Strings.stored(table, "lemmas"), table["uses"]

    @property
    def words(self) -> WordTable:
        return self._cache.value(
            _WORDS, lambda: WordTable(self.shards_of(self.all), self._language, self._cache)
        )

    def templates(self, entries: Iterable[Entry]) -> list[Template]:
        def maker() -> Callable[[Typed], Template]:
            return lru_cache(KEPT_TEMPLATES)(
                partial(template_of, lemmas_of=self.words.usual_lemmas, stems_of=self.words.stems)
            )

        made = self._cache.value(_TEMPLATES, maker)
        return [made(Typed.of(entry)) for entry in entries]

    def matches(self, entries: Iterable[Entry]) -> Iterator[Matches]:
        """For each shard, the expressions' matches, whatever their labels and rival entries."""
        return self.matched(Batch(self.templates(entries))) if self.with_lines else iter(())

    def matched(
        self, batch: Batch, shards: Sequence[Shard] | None = None, every: bool = False
    ) -> Iterator[Matches]:
        """The matches in some shards, as the whole corpus settles them."""
        whole = shards is None or shards == self.chosen_shards(())
        found = (
            self.candidates(batch) if whole else all_candidates(shards or (), self.settle(batch))
        )
        return filter(None, (each.settled(batch, every) for each in found))

    def candidates(self, batch: Batch) -> Iterable[Unsettled]:
        held = self.settle(batch).held
        return all_candidates(self.chosen_shards(()), batch) if held is None else held

    def settle(self, batch: Batch) -> Batch:
        if not batch.settled:
            settle(self.chosen_shards(()), batch, self.totals)
        return batch

    @property
    def totals(self) -> Totals:
        return Totals(self._scaled_frequencies, self.shards, self.scale)

    def _scaled_frequencies(self, lemmas: Iterable[str]) -> dict[str, int]:
        return {name: round(n * self.scale) for name, n in self.lemma_frequencies(lemmas).items()}
