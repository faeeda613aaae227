"""The likeliest variants and the duplicates of a whole lexicon, for an editor to decide."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from sqlalchemy import func, select

from phraseo.errors import InputError
from phraseo.lexicon.entries.store import LIVING, EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.cache import Derived, Stored
from phraseo.lexicon.variants.listing import Variants
from phraseo.lexicon.variants.ranking import (
    FEW_SENSES,
    FEW_USES,
    LIKELY_FROM,
    LIKELY_IF_THIN,
    Ranking,
    built_in,
)
from phraseo.model.entry import Entry
from phraseo.model.forms import identity_of
from phraseo.model.source import EVIDENCE, HARVEST
from phraseo.model.variants import DUPLICATE, LIKELY, is_duplicate
from phraseo.progress import progress
from phraseo.schema.database import Database, batches
from phraseo.schema.entries import entries, lookup_keys, revisions

_QUEUE = Derived("variant queue", (*EVIDENCE, HARVEST), slow=True)
_REVISIONS = select(func.count(), func.max(revisions.c.step))
AT_ONCE = 2000
REBUILD_AFTER = 1024
"""Revisions, or fewer in a small lexicon. Until then, only changed entries are judged again."""


@dataclass(frozen=True)
class QueuedVariant:
    expression: str
    variant: str
    kind: str
    """`duplicate` or `likely`."""
    confidence: float | None
    """None for a duplicate, which is found by rule."""
    frequency: int | None
    reasons: tuple[str, ...]
    expression_id: str
    entry_id: str | None
    """The variant's, if it is an entry."""


@dataclass(eq=False)
class VariantQueue:
    _database: Database
    _resources: Resources
    _store: EntryStore
    _ranking: Ranking
    _variants: Variants

    def variant_queue(self, *, limit: int = 50, language: str | None = None) -> list[QueuedVariant]:
        """Undecided duplicates, then likely variants. A `limit` of 0 gives all."""
        if limit < 0:
            raise InputError("The limit must be 0 or more.")
        view = self._resources.of(language)
        likely = sorted(
            self._likely(view), key=lambda row: (-(row.confidence or 0), row.expression)
        )
        found: dict[frozenset[str], QueuedVariant] = {}
        for row in (*self._duplicates(view), *likely):
            found.setdefault(frozenset((row.expression_id, row.entry_id or row.variant)), row)
        return list(found.values())[: limit or None]

    def _likely(self, view: LanguageView) -> list[QueuedVariant]:
        ((count, step),) = self._database.rows(_REVISIONS)

        def build() -> Stored:
            rows = self._judged(view, list(self._store.entries(language=view.code)))
            return {}, {"step": step or 0, "rows": [*map(astuple, rows)]}

        period = min(1 << max(count.bit_length() - 4, 0), REBUILD_AFTER)
        settings = (built_in().intercept, LIKELY_FROM, LIKELY_IF_THIN, FEW_USES, FEW_SENSES)
        inputs = (count - count % period, *settings)
        about = view.cache.arrays(_QUEUE, build, inputs=inputs)[1]
        since = select(revisions.c.entry_id).where(revisions.c.step > about["step"])
        changed = set(self._database.column(since))
        rows = [QueuedVariant(*each) for each in about["rows"]]
        changed |= {row.expression_id for row in rows if row.entry_id in changed}
        kept = [replace(r, reasons=(*r.reasons,)) for r in rows if r.expression_id not in changed]
        again = {e.id: e for e in self._store.entries(sorted(changed), language=view.code)}
        return [*kept, *self._judged(view, list(again.values()))]

    def _judged(self, view: LanguageView, listed: Sequence[Entry]) -> Iterator[QueuedVariant]:
        living = [entry for entry in listed if entry.status != "rejected"]
        with progress("Seeking variants", len(living)) as advance:
            for batch in batches(living, AT_ONCE):
                found = self._ranking.judged(self._ranking.targets(view, batch))
                for entry, rows in zip(batch, found, strict=True):
                    for row in self._variants.rows(entry, [e for e in rows if e.kind == LIKELY]):
                        evidence = (row.confidence, row.frequency, row.reasons)
                        yield QueuedVariant(
                            entry.form, row.variant, LIKELY, *evidence, entry.id, row.entry_id
                        )
                advance(len(batch))

    def _duplicates(self, view: LanguageView) -> Iterator[QueuedVariant]:
        """Entries that share a strict key of look-up. The fuller one comes first."""
        strict = (lookup_keys.c.key >= "1") & (lookup_keys.c.key < "3")
        query = (
            select(lookup_keys.c.key, entries.c.id)
            .join(entries, entries.c.id == lookup_keys.c.entry_id)
            .where(strict, entries.c.language == view.code, LIVING)
        )
        holders: dict[str, list[str]] = {}
        for name, own in self._database.rows(query):
            holders.setdefault(name, []).append(own)
        for ids in (ids for _, ids in sorted(holders.items()) if len(ids) > 1):
            first, *others = sorted(
                self._store.entries(ids), key=lambda e: (-len(e.senses), -len(e.form), e.form)
            )
            decided = [
                *self._ranking.refused(first),
                *(e.form for e in self._ranking.linked(first)),
            ]
            names = {identity_of(form, view.code) for form in decided}
            for other in others:
                if is_duplicate(first, other) and identity_of(other.form, view.code) not in names:
                    why = ("the same words, written in another way",)
                    yield QueuedVariant(
                        first.form, other.form, DUPLICATE, None, None, why, first.id, other.id
                    )
