"""An expression's variants, its substitutions, and the lines behind each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from phraseo.corpus.facets import Facets
from phraseo.corpus.matcher import Matches
from phraseo.errors import InputError, NotFoundError, refuse_unused
from phraseo.interface import command
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.scores.substitutions import MAX_GRID, Substitution, substitutions
from phraseo.lexicon.uses.concordance import Concordance, picked
from phraseo.lexicon.uses.matching import Found, Matching
from phraseo.lexicon.variants.candidates import Target
from phraseo.lexicon.variants.choices import shared_out
from phraseo.lexicon.variants.ranking import JudgedProposal, Ranking
from phraseo.lexicon.variants.wordings import (
    VariantWording,
    count_lines,
    lines_of,
    worded,
)
from phraseo.model.entry import Entry, Expression
from phraseo.model.forms import identity, identity_of
from phraseo.model.lines import Match
from phraseo.model.scores import MATE, Variant
from phraseo.model.validation import typed_form
from phraseo.model.variants import LIKELY, SUBSTITUTION

SPARE_ROWS = 5
"""So many more rows are judged than are asked for, since their counts may change their order."""


@dataclass(eq=False)
class Variants:
    _resources: Resources
    _lookup: Lookup
    _concordance: Concordance
    _matching: Matching
    _ranking: Ranking

    def variants(
        self,
        expression: Expression,
        *,
        language: str | None = None,
        limit: int = 0,
        source: str | None = None,
        k: int | None = None,
        min_frequency: int = 0,
        synsets: Iterable[str] = (),
    ) -> list[Variant]:
        """Confirmed variants, then likely ones, then substitutions; `kind` tells them apart.

        Any of the last four arguments asks for the published method of substitution. With `k`,
        each word's k nearest replace it, alone and together: (k+1)² - 1 rows for a pair.
        `min_frequency` is the least that a near word must occur, in any use. `synsets` pins the
        wordnet senses of the expression's words.
        """
        if k is not None and not 1 <= k <= MAX_GRID:
            raise InputError(f"k must be from 1 to {MAX_GRID}.")
        entry, pinned = self._lookup.resolve(expression, language), list(synsets)
        view = self._resources.of(entry.language)
        if "wordnet" not in view.near_words.sources(source):
            refuse_unused("unless the near words come from a wordnet", synset=pinned)
        for name in (name for name in pinned if not view.wordnets.glosses([name], view.code)):
            raise NotFoundError(f"No wordnet of this lexicon has the synset '{name}'.")
        (target,) = self._ranking.targets(view, [entry])
        published = bool(k or source or min_frequency or pinned)
        rows, refused = [], set()
        if k is None and source in (None, "wordnet"):
            most = limit + SPARE_ROWS if limit and not published else None
            rows = self.rows(entry, self._ranking.judged([target], most)[0])
        if published:
            rows = [row for row in rows if row.status == "confirmed" or MATE in row.sources]
        elif 0 < limit <= len(rows):
            return rows[:limit]
        else:
            refused = {identity_of(form, view.code) for form in self._ranking.refused(entry)}
        near = substitutions(view, entry, source, k, min_frequency, pinned)
        listed = {row.lemmas for row in rows}
        for row in _substitution_rows(target, near, published):
            if row.lemmas not in listed and identity_of(row.variant, view.code) not in refused:
                rows.append(row)
        return rows[: limit or None]

    def variant_lines(
        self,
        expression: Expression,
        variant: str,
        *,
        language: str | None = None,
        limit: int = 0,
        offset: int = 0,
    ) -> list[Match]:
        """The lines that a variant's frequency counts, the best examples first."""
        found = self._found(expression, variant, language)
        return self._concordance.lines(found, picked(found.parts, "best", 0, offset, limit))

    def variant_count(
        self, expression: Expression, variant: str, *, language: str | None = None
    ) -> int:
        """How many lines `variant_lines` has."""
        return sum(map(len, self._found(expression, variant, language).parts))

    def _found(self, expression: Expression, variant: str, language: str | None) -> Found:
        entry = self._lookup.resolve(expression, language)
        view = self._resources.of(entry.language)
        if view.corpora.lack_of_lines:
            raise NotFoundError(
                "A variant's lines come from a corpus that is counted, and the lexicon has none. "
                f"Add one with {command('import corpus')}."
            )
        name = identity_of(typed_form(variant), view.code)
        (rows,) = self._ranking.judged(self._ranking.targets(view, [entry]), None)
        rows = [each for each in rows if identity_of(each.form, view.code) == name][:1]
        if rows:
            wording = rows[0].wording
        else:
            typed = view.forms.analyse(variant)
            wording = VariantWording(typed, {}, typed)
        (template,) = view.corpora.templates([wording.tree])
        lines = self._own_lines(entry, rows, family=True).get(name)
        lines = lines_of(view, wording) if lines is None else lines
        return Found(Facets(wording.tree, template), lines, {}, view.corpora.totals)

    def offered(self, entry: Entry) -> list[Variant]:
        """Its confirmed and likely variants."""
        targets = self._ranking.targets(self._resources.of(entry.language), [entry])
        (rows,) = self._ranking.judged(targets)
        return self.rows(entry, [each for each in rows if each.kind != SUBSTITUTION])

    def rows(self, entry: Entry, judged: Sequence[JudgedProposal]) -> list[Variant]:
        """With the frequencies that `variant_lines` opens."""
        own = self._own_lines(entry, judged, any(each.confirmed_by for each in judged))
        for each in judged:
            if (lines := own.get(identity_of(each.form, entry.language))) is not None:
                each.wording.frequency = sum(map(len, lines))
        return [each.row() for each in judged]

    def _own_lines(
        self, entry: Entry, judged: Sequence[JudgedProposal], family: bool
    ) -> dict[str, list[Matches]]:
        """A likely variant that is an entry has that entry's lines. A confirmed one has those
        that it has in its family."""
        view, found = self._resources.of(entry.language), {}
        likely = (each.proposal.entry for each in judged if each.kind == LIKELY)
        listed = [each for each in likely if each and each.id]
        if family:
            listed += [entry, *(self._ranking.linked(entry) if entry.id else ())]
        if not (listed and view.corpora.with_lines):
            return {}
        for each, shares in zip(listed, shared_out(view, self._matching, listed), strict=True):
            found[identity(each)] = [part for _, _, lines in shares for part in lines]
            found |= {identity_of(form, view.code): lines for form, _, lines in shares}
        return found


def _substitution_rows(
    target: Target, near: Sequence[Substitution], published: bool
) -> list[Variant]:
    """The published method counts a pair in any wording, unless the entry has slots to fill."""
    made = [
        target.swapped(*((target.components.index(s.component), s.lemma) for s in each.substitutes))
        for each in near
    ]
    wordings, pairs = worded(target, made), target.pairs is not None
    if published and pairs and not any(part.slot for part in target.entry.components):
        for wording in wordings:
            wording.frequency = wording.pair_frequency
    else:
        for wording, each in zip(wordings, near, strict=True):
            wording.frequency = wording.frequency if pairs else each.frequency
        count_lines(target.view, [w for w, e in zip(wordings, near, strict=True) if e.frequency])
    rows = []
    for each, proposal, wording in zip(near, made, wordings, strict=True):
        each.frequency = wording.frequency
        cosines = [word.cosine for word in each.substitutes if word.cosine is not None]
        row = replace(
            JudgedProposal(target, proposal, wording).row(),
            sources=tuple(dict.fromkeys(n for word in each.substitutes for n in word.sources)),
            pmi=each.pmi if each.frequency else None,
            similarity=min(cosines, default=None),
        )
        rows.append((each.rank, -each.merit, row))
    return [row for *_, row in sorted(rows, key=lambda each: each[:2])]
