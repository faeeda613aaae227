"""Scores for any expressions, with the reasons for those that are missing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from math import isfinite, isnan
from typing import Any

from phraseo.errors import InputError, one_of, refuse_unused
from phraseo.lexicon.entries.lookup import Lookup, form_of, listed
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores import idiomaticity
from phraseo.lexicon.scores.idiomaticity import Weight
from phraseo.lexicon.scores.measures import MEASURES, NAMES
from phraseo.lexicon.scores.survey import SIGNALS
from phraseo.lexicon.scores.table import ScoreSettings, ScoreTable
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.uses.matching import Matching
from phraseo.measures.fixedness import MIN_USES
from phraseo.model.entry import Entry, Expression
from phraseo.model.patterns import Pair
from phraseo.model.scores import Score
from phraseo.progress import track
from phraseo.schema.database import Database

MAX_NEAR_WORDS = 200
BATCH = 20_000
_FIELDS = {each.name for each in fields(Score)}


def measure_names() -> list[str]:
    """Every column that `score` can be asked for."""
    return list(NAMES)


@dataclass(eq=False)
class Scorer:
    _folder: Folder
    _database: Database
    _changes: Changes
    _resources: Resources
    _store: EntryStore
    _lookup: Lookup
    _matching: Matching

    def score(
        self,
        expressions: Expression | Iterable[Expression],
        *,
        measures: Iterable[str] = (),
        settings: ScoreSettings | None = None,
        language: str | None = None,
    ) -> list[Score]:
        """One score for each expression, entry or not, in order.

        Association, fixedness and idiomaticity are always there. `measures` names others, or is
        `["all"]`.
        """
        given, settings = listed(expressions), settings or ScoreSettings()
        plain = ("frequency", "per_million", "pair_frequency", "fixedness_percentile", "all")
        named = [one_of(name, (*NAMES, *plain), "measure") for name in measures]
        if not 1 <= (settings.k or 1) <= MAX_NEAR_WORDS or settings.k == 0:
            raise InputError(f"k must be from 1 to {MAX_NEAR_WORDS}.")
        wanted = NAMES if "all" in named else named
        for setting, stated in settings.given().items():
            takers = [name for each in MEASURES if setting in each.settings for name in each.names]
            if takers and set(takers).isdisjoint(wanted):
                refuse_unused(f"without a measure such as {takers[-1]}", **{setting: stated})
        with self._database.reading():
            entries, groups = self._lookup.resolve_all(given, language), defaultdict(list)
            for index, entry in enumerate(entries):
                groups[entry.language, index // BATCH].append(index)
            scores: dict[int, Score] = {}
            for own in track(groups.values(), "Scoring") if len(given) > 500 else groups.values():
                table = self._table([entries[index] for index in own], settings, wanted)
                scores.update(zip(own, _rows(table, [form_of(given[i]) for i in own]), strict=True))
        return [scores[index] for index in range(len(given))]

    def weights(self, language: str) -> dict[str, list[float]]:
        """Those of idiomaticity: the built-in ones, unless they have been refitted."""
        refitted = self._folder.setting(f"idiomaticity-{language}", {})
        built_in = idiomaticity.built_in()["weights"]
        # A signal that came after a refit keeps its built-in weight.
        return dict(built_in) | {
            family: [*own[:-1], *built_in[family][len(own) - 1 : -1], own[-1]]
            for family, own in refitted.items()
        }

    def refit_idiomaticity(
        self, language: str | None = None, *, reset: bool = False
    ) -> list[Weight]:
        """Draw the weights towards the lexicon's accepted and rejected entries, or `reset` them.

        An entry is accepted if it is approved, or a draft that no import brought.
        """
        code, refitted = self._folder.code(language), {}
        if not reset:
            judged = [
                entry
                for entry in self._store.entries(language=code)
                if entry.status in ("approved", "rejected")
                or (entry.status == "draft" and not entry.sources)
            ]
            refitted = idiomaticity.refitted(
                self._table(judged, ScoreSettings()) if judged else None
            )
        with self._database.writing():
            self._folder.set_setting(f"idiomaticity-{code}", refitted)
            self._changes.note("refit idiomaticity")
        built_in = idiomaticity.built_in()["weights"]
        return [
            Weight(family, *each)
            for family, new in self.weights(code).items()
            for each in zip((*SIGNALS, "intercept"), built_in[family], new, strict=True)
        ]

    def _table(
        self, entries: Sequence[Entry], settings: ScoreSettings, wanted: Sequence[str] = ()
    ) -> ScoreTable:
        view = self._resources.of(entries[0].language)
        table = ScoreTable(view, self._matching, entries, settings, self.weights(view.code), wanted)
        for measure in MEASURES:
            if measure.lack is None:
                table.columns |= measure.compute(table)
            elif names := [name for name in measure.names if name in wanted]:
                columns = measure.compute(table)
                table.columns |= {name: columns[name] for name in names}
        return table


def _rows(table: ScoreTable, typed: list[str]) -> Iterator[Score]:
    columns: dict[str, list[Any]] = {
        name: [None if type(v) is float and not isfinite(v) else v for v in column.tolist()]
        for name, column in table.columns.items()
    }
    asked = [
        (m.lack, names) for m in MEASURES if m.lack if (names := [*filter(columns.get, m.names)])
    ]
    lacking = table.view.corpora.lack_of_counts or table.view.corpora.lack_of_lines
    for row, (entry, shape) in enumerate(zip(table.entries, table.shapes, strict=True)):
        more = {name: column[row] for name, column in columns.items()}
        values = {name: more.pop(name) for name in _FIELDS.intersection(more)}
        for name in ("frequency", "pair_frequency", "words"):
            values[name] = None if values[name] is None else int(values[name])
        uses = None if isnan(table.uses[row]) else int(table.uses[row])
        reasons = _reasons(
            values, uses, shape.units(entry) if table.by_pair[row] else None, lacking
        )
        for lack, names in asked:
            if null := ", ".join(name for name in names if more[name] is None):
                why = "It does not occur." if values["frequency"] == 0 else lack
                reasons.append(f"No {null}: {why}")
        yield Score(
            expression=typed[row],
            relation=shape.relation if not shape.borrowed else None,
            pair=" + ".join(shape.units(entry)) if shape.plain else None,
            entry=entry.form if entry.id else None,
            reason=" ".join(reasons) or None,
            more=more,
            **values,
        )


def _reasons(
    values: dict[str, Any], uses: int | None, pair: Pair | None, lacking: str | None
) -> list[str]:
    """`pair` is given if the measures rest on its count."""
    reasons = []
    if values["frequency"] is None or uses is None:
        reasons.append(lacking or "")
    counted, absent = "It", "It does not occur"
    if pair and values["frequency"] not in (None, uses):
        named = " + ".join(pair)
        counted, absent = f"The pair {named}", f"No use is parsed as the pair {named}"
    if uses == 0:
        reasons.append(f"{absent}, so it has no association or fixedness.")
    elif uses is not None and uses < MIN_USES:
        times = {1: "once", 2: "twice"}.get(uses, f"{uses} times")
        reasons.append(f"{counted} occurs {times}, and fixedness needs {MIN_USES} uses.")
    elif uses is not None:
        if values["syntactic_fixedness"] is None:
            reasons.append("The counts have no patterns, so fixedness is lexical alone.")
        if values["lexical_fixedness"] is None:
            reasons.append(
                "No near words are known to vary it with, so it has no lexical fixedness."
            )
        if values["fixedness"] is None and values["syntactic_fixedness"] is not None:
            reasons.append("The corpus has too few expressions of its kind to rank it among.")
    if uses and values["pmi"] is None:
        reasons.append("It has one fixed word, so it has no association.")
    return reasons
