"""Rows that wait for a verdict, in pages that stay as they are, and who is at work on which."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from phraseo.errors import NotFoundError, PhraseoError
from phraseo.lexicon.front import Lexicon
from phraseo.lexicon.variants.queue import QueuedVariant
from phraseo.model.candidates import Candidate
from phraseo.model.source import Source

T = TypeVar("T")
ROWS = 20
HELD_SECONDS = 15 * 60
KEPT_PILES = 50
FIRST_ROWS = 5 * ROWS
"""The upkeep finds so many rows of each pile that has no filter."""
FEW_ENTRIES = 200
"""The variants of so many entries are sought at once. For more, a page waits for the upkeep."""


class CandidateFilters(NamedTuple):
    verb: str | None = None
    relation: str | None = None
    kind: str | None = None
    language: str | None = None


class FreshRows(NamedTuple):
    sources: list[Source]
    candidates: list[Candidate]
    variants: list[QueuedVariant]


def upkeep(lexicon: Lexicon) -> Iterator[FreshRows]:
    """It runs as a task, so that no page waits for the rows that a change has made outdated."""
    found = FreshRows(lexicon.sources(), [], [])
    lexicon.prepare()
    with suppress(NotFoundError):  # there is no corpus
        found.candidates.extend(lexicon.discover(limit=FIRST_ROWS))
    found.variants.extend(lexicon.variant_queue(limit=FIRST_ROWS))
    yield found


@dataclass(eq=False)
class Pile(Generic[T]):
    """It only grows, so a row keeps its page."""

    find: Callable[[int], Sequence[T]]
    """Gives up to so many of the undecided rows."""
    name: Callable[[T], Hashable]
    all_decided: Callable[[list[T]], bool]
    rows: list[T] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    """Those that the lexicon had when the pile was begun."""
    outdated: bool = False
    _exhausted: bool = False
    _holders: dict[int, tuple[str, float]] = field(default_factory=dict)
    _growing: threading.Lock = field(default_factory=threading.Lock)
    _dealing: threading.Lock = field(default_factory=threading.Lock)

    def page(self, number: int) -> list[T]:
        """A page far past those that were dealt is empty."""
        if (number - 2) * ROWS <= len(self.rows):
            self._grow(number * ROWS)
        return self.rows[(number - 1) * ROWS : number * ROWS]

    def deal(self, editor: str, after: int) -> int:
        """The next page that has undecided rows and that nobody else has, or the one past all."""
        self._exhausted &= bool(after)  # a fresh start also looks for rows that have come since
        for number in count(after + 1):
            rows = self.page(number)
            waiting = rows and self._is_free(number, editor) and not self.all_decided(rows)
            if not rows or (waiting and self.hold(number, editor) == editor):
                break
        return number

    def hold(self, number: int, editor: str) -> str:
        """Give a page to an editor, unless another has it. Returns who has it."""
        with self._dealing:
            if self._is_free(number, editor):
                self._holders = {n: held for n, held in self._holders.items() if held[0] != editor}
                self._holders[number] = (editor, time.monotonic())
            return self._holders[number][0]

    def read_ahead(self, number: int) -> None:
        """Find the rows after a page while the editor works on it."""
        with suppress(PhraseoError):
            self._grow((number + 1) * ROWS)

    def _is_free(self, number: int, editor: str) -> bool:
        holder, since = self._holders.get(number, (editor, 0))
        return holder == editor or time.monotonic() - since > HELD_SECONDS

    def _grow(self, size: int) -> None:
        while len(self.rows) < size and not self._exhausted:
            with self._growing:
                if len(self.rows) < size and not self._exhausted:
                    limit = 2 * max(len(self.rows), ROWS + ROWS // 4)
                    found, known = self.find(limit), {*map(self.name, self.rows)}
                    self.rows += [row for row in found if self.name(row) not in known]
                    self._exhausted = len(found) < limit


def variant_verdicts(lexicon: Lexicon, rows: list[QueuedVariant], language: str) -> list[str]:
    """A duplicate that was joined leaves no other trace than that its id leads to the entry."""
    found = lexicon.variant_verdicts([*map(_pair, rows)], language=language)
    living = {entry.id for entry in lexicon.entries(row.entry_id for row in rows if row.entry_id)}
    for at, row in enumerate(rows):
        if row.entry_id and row.entry_id not in living and not found[at]:
            heirs = [entry.id for entry in lexicon.entries([row.entry_id])]
            found[at] = "join" if heirs == [row.expression_id] else "gone"
    return found


def _pair(row: QueuedVariant) -> tuple[str, str]:
    return row.expression_id, row.variant


class Desk:
    """New piles begin when the sources have changed. Until the upkeep has them, the old serve."""

    def __init__(
        self,
        left_to_upkeep: Callable[[], AbstractContextManager[None]],
        kept_up: Callable[[], bool],
    ) -> None:
        self._left_to_upkeep, self._kept_up = left_to_upkeep, kept_up
        self.fresh = FreshRows([], [], [])
        self._piles: dict[Hashable, Pile[Any]] = {}
        self._lock = threading.Lock()

    def candidates(self, lexicon: Lexicon, filters: CandidateFilters) -> Pile[Candidate]:
        def all_decided(rows: list[Candidate]) -> bool:
            forms = [row.expression for row in rows]
            return len(lexicon.verdicts(forms, filters.language)) == len(forms)

        def find(limit: int) -> list[Candidate]:
            return lexicon.discover(limit=limit, **filters._asdict())

        pile = Pile(find, lambda row: row.expression, all_decided)
        return self._kept(lexicon, filters, pile, None if any(filters) else "candidates")

    def variants(self, lexicon: Lexicon, language: str) -> Pile[QueuedVariant]:
        def all_decided(rows: list[QueuedVariant]) -> bool:
            return all(variant_verdicts(lexicon, rows, language))

        def find(limit: int) -> list[QueuedVariant]:
            many = lexicon.entry_count(language or lexicon.language) > FEW_ENTRIES
            with self._left_to_upkeep() if many else nullcontext():
                return lexicon.variant_queue(limit=limit, language=language)

        return self._kept(
            lexicon, language, Pile(find, _pair, all_decided), None if language else "variants"
        )

    def _kept(self, lexicon: Lexicon, asked: Hashable, new: Pile[T], part: str | None) -> Pile[T]:
        """`part` names the pile's rows among those that the upkeep finds."""
        new.sources, fresh = lexicon.sources(), self.fresh
        found = fresh.sources == new.sources
        new.rows += getattr(fresh, part) if part and found else ()
        with self._lock:
            pile = self._piles.pop(asked, new)
            if pile.sources != new.sources:
                pile.outdated = True
                pile = pile if part and pile.rows and not found and self._kept_up() else new
            self._piles[asked] = pile
            for unused in [*self._piles][:-KEPT_PILES]:
                del self._piles[unused]
        return pile
