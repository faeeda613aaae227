"""Labelling the uses of entries, one at a time and blind to other annotators."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement

from phraseo.arrays import Array
from phraseo.corpus.matcher import Matches
from phraseo.errors import InputError, NotFoundError, one_of, refuse_unused
from phraseo.interface import command
from phraseo.lexicon.entries.labels import (
    STANDING,
    CurrentLabels,
    Labels,
    Place,
    judgement_of,
    row_of,
)
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.cache import Derived
from phraseo.lexicon.storage.changes import LABEL, Changes, now
from phraseo.lexicon.uses.concordance import Concordance, picked
from phraseo.lexicon.uses.matching import Found, Matching, label_named, labels_of
from phraseo.model.annotation import LINE_ID, QUEUE_ORDERS, Judgement, Turn, anchor_of, same_use
from phraseo.model.entry import Entry, Expression
from phraseo.model.lines import Match
from phraseo.model.source import EVIDENCE, HARVEST
from phraseo.model.validation import line as one_line
from phraseo.schema.annotations import annotations

MAX_NOTE = 10_000
_QUEUE = Derived("queue", (*EVIDENCE, HARVEST, "classifier"))


@dataclass(eq=False)
class Annotation:
    _resources: Resources
    _changes: Changes
    _store: EntryStore
    _lookup: Lookup
    _labels: Labels
    _matching: Matching
    _concordance: Concordance

    def label(
        self,
        expression: Expression,
        line: str | Match,
        label: str | None,
        *,
        sense: int | None = None,
        note: str = "",
        adjudicate: bool = False,
        language: str | None = None,
    ) -> Match:
        """Give one use of an entry a label, as the acting user; None withdraws theirs.

        `line` is a match, its `line` id, or the id of a sentence with one match. `sense` counts
        from 1. An adjudicated label overrules the others.
        """
        if isinstance(expression, str):
            expression = self._lookup.entry(expression, language, exact=True)
        entry = self._annotated(expression, language)
        name = None if label is None else label_named(label)
        if name is None:
            refuse_unused("when a label is withdrawn", sense=sense, note=note)
        if sense is not None and not 1 <= sense <= len(entry.senses):
            raise InputError(f"'{entry.form}' has {len(entry.senses)} senses, so no sense {sense}.")
        if len(note) > MAX_NOTE:
            raise InputError(f"A note can have {MAX_NOTE:,} characters. Shorten this one.")
        match = line if isinstance(line, Match) else self._use_named(entry, line, name is None)
        given = (name, sense, one_line(note), adjudicate, now(), match.sentence_id, match.text)
        with self._changes.opened(f"label a use of {entry.form}", LABEL):
            row = row_of(Judgement(entry.form, match.line, self._labels.annotator(), *given), entry)
            if not self._store.forms([entry.id]):
                raise NotFoundError(
                    f"'{entry.form}' has been removed or merged. Nothing was saved."
                )
            near = self._labels.rows(*_in_sentence(entry, match.line), annotations.c.current)
            current = CurrentLabels(near)
            row = current.aligned(row)
            self._labels.add(row, current.at(row))
        return replace(match, label=name)

    def withdraw_ruling(self, expression: Expression, line: str) -> None:
        """Take back the adjudicated label that holds for a use, whoever gave it."""
        entry = self._annotated(expression, None)
        with self._changes.opened(f"withdraw a ruling on {entry.form}", LABEL):
            own = (annotations.c.entry_id == entry.id, annotations.c.line == line)
            if not (rulings := self._labels.rows(*own, annotations.c.adjudicated, STANDING)):
                raise NotFoundError(f"Nobody has ruled on that use of '{entry.form}'.")
            blank = {"label": None, "sense_id": None, "note": "", "made_at": now()}
            self._labels.add(rulings[-1] | blank, rulings[-1])

    def turn(
        self,
        expression: Expression,
        at: int | str | None = None,
        *,
        order: str = "corpus",
        context: int = 2,
        level: str | None = None,
        language: str | None = None,
    ) -> Turn:
        """One use from the acting user's queue, with `context` sentences on each side.

        `at` is a position from 1 or a line id; by default, their first use without a label.
        `order` is `corpus`, `random`, or `uncertain` for the classifier's least certain first.
        Labels change neither the queue's uses nor their order.
        """
        entry = self._annotated(expression, language)
        found = replace(self._matching.everywhere(entry, level), line_labels={})
        if not len(found):
            raise NotFoundError(
                f"The corpora have no use of '{entry.form}' to label. Try a looser level, "
                f"or add a corpus with {command('import corpus')}."
            )
        numbers = self._queue(found, one_of(order, QUEUE_ORDERS, "order"), level)
        whose = (annotations.c.annotator == self._labels.annotator()) & ~annotations.c.adjudicated
        rows = self._labels.rows(annotations.c.entry_id == entry.id, whose, STANDING)
        own = {row["line"]: row for row in rows}
        lines = stored_lines(found, list(own))
        done = np.array([line is not None for line in lines])[numbers]
        if isinstance(at, str):
            index = int(np.argmax(numbers == self._number_of(found, at)))
        else:
            index = (
                at - 1 if at is not None else len(done) - 1 if done.all() else int(done.argmin())
            )
        if not 0 <= index < len(numbers):
            raise NotFoundError(f"'{entry.form}' has {len(numbers):,} uses, so no use {at}.")
        line = lines[numbers[index]]
        return Turn(
            index + 1,
            len(numbers),
            int(done.sum()),
            self._concordance.lines(found, numbers[[index]], max(context, 0))[0],
            judgement_of(own[line], entry) if line else None,
        )

    def judgements(
        self, expression: Expression | None = None, language: str | None = None
    ) -> list[Judgement]:
        """Everyone's standing labels, on one entry or all; those of one use come oldest first."""
        entry = self._annotated(expression, language) if expression else None
        return self._labels.standing(entry, language)

    def label_history(
        self, expression: Expression, line: str | Match, language: str | None = None
    ) -> list[Judgement]:
        """Every label that a use was given, superseded ones too, newest first."""
        entry = self._annotated(expression, language)
        name = line.line if isinstance(line, Match) else line
        if not LINE_ID.fullmatch(name):
            name = self.line_named(entry, name).line
        rows = self._labels.rows(*_in_sentence(entry, name))
        stored = same_use(name, [row["line"] for row in rows])
        found = (judgement_of(row, entry) for row in reversed(rows) if row["line"] == stored)
        return list(dict.fromkeys(found))  # undoing a merge stores a label a second time

    def labelled(self, expression: Expression, language: str | None = None) -> list[Match]:
        """The lines of an entry that have a label."""
        found = self._matching.everywhere(self._lookup.resolve(expression, language), "window")
        labels = [label for part in found.parts for label in found.labels(part)]
        return self._concordance.lines(
            found, np.flatnonzero([label is not None for label in labels])
        )

    def _annotated(self, expression: Expression, language: str | None) -> Entry:
        entry = (
            expression
            if isinstance(expression, Entry)
            else self._lookup.entry(expression, language)
        )
        if not entry.id:
            raise NotFoundError(f"'{entry.form}' is not an entry yet. Add it, then label its uses.")
        return entry

    def _queue(self, found: Found, order: str, level: str | None) -> Array:
        if order != "uncertain":
            return picked(found.parts, order, 0, 0, 0)

        def least_certain_first() -> Array:
            lines = self._concordance.lines(found, None, predict=True)
            return np.argsort([line.confidence or 0 for line in lines], kind="stable")

        cache, inputs = self._resources.of(found.entry.language).cache, found.entry.components
        return cache.value(
            _QUEUE, least_certain_first, (found.entry.id, level), (inputs, len(found))
        )

    def _use_named(self, entry: Entry, name: str, withdrawing: bool) -> Match:
        """A label can be withdrawn from a line that no corpus has any longer."""
        try:
            return self.line_named(entry, name)
        except NotFoundError:
            stored = self._labels.rows(
                annotations.c.entry_id == entry.id, annotations.c.line == name
            )
            if not (withdrawing and stored):
                raise
        place: dict[str, Any] = {column: stored[-1][column] for column in Place._fields}
        place |= dict.fromkeys(("left", "right", "level", "corpus", "file", "document"), "")
        return Match(**place, match=entry.form, form=(), spans=())

    def line_named(self, entry: Entry, name: str) -> Match:
        found = self._matching.everywhere(entry, None)
        if not len(_numbers_named(found, name)):
            found = self._matching.everywhere(entry, "window")
        return self._concordance.lines(found, np.array([self._number_of(found, name)]))[0]

    def _number_of(self, found: Found, name: str) -> int:
        numbers = _numbers_named(found, name)
        if not len(numbers):
            raise NotFoundError(
                f"'{found.entry.form}' has no line '{name}'. "
                f"Each line that {command('find')} gives has its id in the column 'line'."
            )
        lines = self._concordance.lines(found, numbers)
        if LINE_ID.fullmatch(name):
            return int(numbers[np.argmax([line.line == name for line in lines])])
        if len({line.line for line in lines}) > 1:
            listed = "".join(f"\n  {line.line}  {line.match}" for line in lines)
            raise InputError(f"'{name}' has several matches. Name one by its line id:{listed}")
        return int(numbers[0])


def stored_lines(found: Found, lines: list[str]) -> list[str | None]:
    """For each match, the one of these line ids that stands for it."""
    named = {line: line for line in lines}
    return [line for part in found.parts for line in labels_of(part, named)]


def _numbers_named(found: Found, name: str) -> Array:
    """The numbers of the matches with this line id or sentence id."""
    if LINE_ID.fullmatch(name):
        return np.flatnonzero([line is not None for line in stored_lines(found, [name])])
    return np.flatnonzero([each == name for part in found.parts for each in _sentence_ids(part)])


def _sentence_ids(matches: Matches) -> list[str]:
    shard = matches.shard
    return [shard.sentence_id(sentence) for sentence in shard.sentences(matches.head).tolist()]


def _in_sentence(entry: Entry, line: str) -> tuple[ColumnElement[bool], ...]:
    return annotations.c.entry_id == entry.id, annotations.c.line.startswith(f"{anchor_of(line)}:")
