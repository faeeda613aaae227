"""The article: an entry with its evidence, and what that evidence means."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from phraseo.corpus.levels import Level
from phraseo.lexicon.entries.authorship import Authorship
from phraseo.lexicon.entries.editing import Editor
from phraseo.lexicon.entries.labels import Labels
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.scores.scorer import Scorer
from phraseo.lexicon.uses.concordance import Concordance
from phraseo.lexicon.uses.constraints import Constraints
from phraseo.lexicon.uses.examples import Estimate, Judged
from phraseo.lexicon.uses.matching import Found, Matching
from phraseo.lexicon.uses.plain_words import (
    how_it_varies,
    how_many_literal,
    rounded,
    what_scores_mean,
)
from phraseo.lexicon.uses.summaries import rests_on_pair, usual_forms
from phraseo.lexicon.variants.families import Families
from phraseo.lexicon.variants.listing import Variants
from phraseo.model.article import Article
from phraseo.model.entry import Entry, Expression
from phraseo.model.lines import DISPUTED, IDIOMATIC, LEVELS, NOT_USES, Match, Selection
from phraseo.model.scores import Score
from phraseo.model.text import counted

MOSTLY, NOTABLE, STEADY = 0.5, 0.25, 0.85
SMALL_CORPUS = 300_000


@dataclass(eq=False)
class Articles:
    _resources: Resources
    _store: EntryStore
    _lookup: Lookup
    _links: EntryLinks
    _labels: Labels
    _editor: Editor
    _authorship: Authorship
    _matching: Matching
    _concordance: Concordance
    _constraints: Constraints
    _scorer: Scorer
    _variants: Variants
    _families: Families

    def show(
        self,
        expression: Expression,
        *,
        language: str | None = None,
        variants: int = 8,
        examples: int = 3,
        blind: bool = False,
    ) -> Article:
        """An expression's senses, scores, usual forms, variants and examples.

        With `blind`, nothing in it says which labels people gave.
        """
        entry = self._lookup.resolve(expression, language)
        view, score = self._resources.of(entry.language), self._scorer.score(entry)[0]
        found = self._matching.counted(entry)
        near_misses = sum(int(found.facets.near_misses(part).sum()) for part in found.parts)
        synsets = {synset for sense in entry.senses for synset in sense.synsets}
        judged = Judged.sample(found)
        estimate = judged.estimate()
        free = sum(label is None for part in found.parts for label in found.labels(part))
        mostly = bool(estimate and estimate.expected * free > MOSTLY * len(found))
        base = (score.pair_frequency or 0) if rests_on_pair(view, entry) else len(found)
        forms = usual_forms(view, entry, found.parts)
        steady = bool(forms) and forms[0].share >= STEADY and forms[0].determiner is not None
        unchecked = not judged.informed and free > MOSTLY * len(found)
        is_idiom = bool(estimate and estimate.concrete) and entry.category == "VID"
        meaning = what_scores_mean(entry, score, base, mostly, steady, unchecked and is_idiom)
        if score.fixedness_percentile is not None and 0 < view.corpora.pairs.words < SMALL_CORPUS:
            meaning.append("The parsed corpus is small, so any comparison is rough.")
        if score.reason and score.fixedness is None:
            meaning.append(score.reason)
        lines, doubts = self._examples(judged, examples)
        taken = self._matching.taken_by_others(entry) if view.corpora.with_lines else {}
        harvest, own = self._concordance.harvested(entry), view.corpora.of_entry(entry)
        return Article(
            harvest=harvest,
            can_harvest=own.capped or len(own.records) < len(own.texts),
            entry=entry,
            authored=self._authorship.of(entry),
            score=score,
            uses=self._uses_in_words(entry, score, estimate, blind),
            literal=round(estimate.literal * free) if estimate and estimate.informed else None,
            other_wordings=self._matching.other_wordings(entry) if found.narrow else 0,
            taken_by={form: n for form, n in taken.items() if n >= max(NOTABLE * len(found), 2)},
            disagreement=next(iter(self._matching.disagreements(view, [entry])), None),
            varies="" if mostly else how_it_varies(found, unchecked, judged.trusted()),
            meaning=tuple(meaning),
            levels=self._level_counts(found) if view.corpora.with_lines else {},
            near_misses=near_misses,
            canonical_forms=tuple(forms),
            findings=() if mostly else tuple(self._constraints.findings(found)),
            variants=tuple(self._variants.offered(entry)[:variants]) if variants else (),
            family=self._families.schema_of(entry),
            examples=tuple(replace(line, label=None) if blind else line for line in lines),
            doubts=doubts,
            variant_entries={each.id: each.form for each in self._links.variants_of(entry)},
            synsets=view.wordnets.glosses(synsets, view.code) if synsets else {},
            offers=tuple(self._editor.offers(entry)) if entry.offers else (),
            links=self._store.forms(link.target for link in entry.links),
            glosses={
                sense.id: _sense_in_words(view, replace(entry, senses=(sense,)))
                for sense in entry.senses
                if sense.synsets and not sense.definition
            },
        )

    def _level_counts(self, found: Found) -> dict[str, int]:
        trees = self._matching.found(found.entry, Selection(level="tree")).parts
        counts = [
            sum(int((~found.facets.near_misses(part)).sum()) for part in trees),
            sum(map(len, trees)),
        ]
        loose = self._matching.found(found.entry, Selection(level="window")).parts
        levels = np.concatenate([np.zeros(0, int), *(part.level for part in loose)])
        counts += [int((levels <= level).sum()) for level in list(Level)[2:]]
        return dict(zip(LEVELS, counts, strict=True))

    def _examples(self, judged: Judged, limit: int) -> tuple[list[Match], dict[str, str]]:
        """The best lines that meet the constraints; with none, those of the example corpora."""
        found = judged.found
        if limit and not found.parts:
            corpora = self._resources.of(found.entry.language).corpora
            if corpora.all != corpora.with_lines:
                names = [source.name for source in corpora.all]
                judged = Judged.sample(self._matching.found(found.entry, Selection(corpus=names)))
        if not (limit and judged.found.parts):
            return [], {}
        best = judged.best(limit)
        lines = self._concordance.lines(judged.found, np.array([*best], int))
        doubts = zip(lines, best.values(), strict=True)
        return lines, {line.line: doubt for line, doubt in doubts if doubt}

    def _uses_in_words(
        self, entry: Entry, score: Score, estimate: Estimate | None, blind: bool
    ) -> str:
        """Matches are not yet idioms, so this says what people and the estimate make of them."""
        corpora = self._resources.of(entry.language).corpora
        if not corpora.with_lines:
            if score.pair_frequency is None:
                return ""
            pairs = counted(score.pair_frequency, "use")
            return f"{pairs} of {score.pair}, in a corpus whose sentences are not here."
        labels: Counter[str | None] = Counter()
        if self._labels.of_lines([entry.id]):
            every = self._matching.found(entry, Selection(label="any"))
            labels.update(label for part in every.parts for label in every.labels(part) if label)
        uses, left_out = score.frequency or 0, sum(labels[name] for name in NOT_USES)
        rate = f"{'an estimated ' * score.estimate}{rounded(score.per_million or 0)}"
        rate = f" ({rate} per million words)" if uses else ""
        said = [f"{counted(uses, 'use')}{rate}."]
        if labels and blind:
            return said[0]
        if labels:
            verdicts = [f"{sum(labels[name] for name in IDIOMATIC):,} idiomatic"]
            verdicts += [f"{labels[DISPUTED]:,} disputed"] * bool(labels[DISPUTED])
            verdicts += [f"{left_out:,} literal or false, and not counted"] * bool(left_out)
            said.append(f"People have checked {labels.total():,}: {', '.join(verdicts)}.")
        if estimate:
            said.append(how_many_literal(estimate, uses + left_out - labels.total(), bool(labels)))
        if any(text.had_other_words(entry) for text in corpora.texts):
            said.append("Its harvest was for other words than it has now, so harvest it again.")
        return " ".join(filter(None, said))


def _sense_in_words(view: LanguageView, entry: Entry) -> str:
    """The other words of its synsets, then their gloss, in whatever language there is one."""
    glosses = view.wordnets.glosses(entry.senses[0].synsets, view.code).values()
    gloss = next((each.definition for each in glosses), "")
    return ": ".join(filter(None, (", ".join(view.wordnets.mates(entry)), gloss)))
