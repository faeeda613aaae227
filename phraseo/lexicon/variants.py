"""Lexical variants: what else is said, or could be, with one of an expression's words replaced."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import log2, prod

import numpy as np
from sqlalchemy import select

from phraseo.corpus.frames import count_fillers, word_frames
from phraseo.corpus.levels import Level
from phraseo.corpus.matcher import match
from phraseo.corpus.templates import Batch, Need, template_of
from phraseo.corpus.wordings import commonest_wordings
from phraseo.errors import InputError
from phraseo.lexicon.fixedness import VARIED_TAGS, contingency
from phraseo.lexicon.scoring import Scoring
from phraseo.measures.arithmetic import optional, ratio
from phraseo.measures.association import pmi
from phraseo.model.entry import Component, Entry
from phraseo.model.scores import MATE, Variant
from phraseo.model.shapes import content_words, is_fixed, shape_of
from phraseo.model.text import key
from phraseo.schema.database import batches
from phraseo.schema.entries import entries as entries_table
from phraseo.schema.entries import links

NEAR_BY_DEFAULT = 20
MAX_GRID = 20
WORDNET_NEARNESS = {"synonym": 0.35, "antonym": 0.25, "co-hyponym": 0.1, "same partners": 0.2}
"""What a relation adds to the cosine, in the order of variants."""
STATUSES = ("confirmed", "attested", "generated")


@dataclass
class Substitute:
    """A near word for one component."""

    component: int
    lemma: str
    sources: list[str] = field(default_factory=list)
    cosine: float | None = None
    bonus: float = 0.0
    uses: int = 0
    """Its own frequency, in any use."""

    @property
    def nearness(self) -> float:
        return max(self.cosine or 0.0, 0.0) + self.bonus


@dataclass
class Candidate:
    entry: Entry
    """The variant, as an analysed expression."""
    substitutes: tuple[Substitute, ...] = ()
    sources: tuple[str, ...] = ()
    confirmed: bool = False
    frequency: int | None = None
    pmi: float | None = None

    @property
    def status(self) -> str:
        return STATUSES[0 if self.confirmed else 1 if self.frequency else 2]

    @property
    def rank(self) -> int:
        """An unattested synset mate still says more than a substitution that is only generated."""
        return 2 * STATUSES.index(self.status) - (MATE in self.sources and not self.confirmed)

    @property
    def merit(self) -> float:
        """High for a near word that is used here more than by chance."""
        nearness = prod(each.nearness for each in self.substitutes)
        if not self.frequency:
            return nearness * min(
                (log2(2 + min(each.uses, 200)) for each in self.substitutes), default=8
            )
        strength = 3.0 if self.pmi is None else min(max(self.pmi, 0.2), 4.0)
        return nearness**3 * log2(0.25 + min(self.frequency, 30)) * strength


class Variants(Scoring):
    def variants(
        self,
        expression: str | Entry,
        *,
        language: str | None = None,
        limit: int = 0,
        source: str | None = None,
        k: int | None = None,
        min_frequency: int = 0,
        synsets: Iterable[str] = (),
    ) -> list[Variant]:
        """Confirmed variants, then attested ones, then those that are only generated.

        With `k`, each word's k nearest replace it, alone and together: (k+1)² - 1 variants of a
        pair. `min_frequency` is the least that a near word must occur, in any use. `synsets` pins
        the wordnet senses of the expression's words.
        """
        if k is not None and not 1 <= k <= MAX_GRID:
            raise InputError(f"k must be from 1 to {MAX_GRID}.")
        with self.database.reading():
            entry = self.resolve(expression, language)
            candidates = self._generated(entry, source, k, min_frequency, list(synsets))
            self._count_with_slots(entry, [each for each in candidates if each.frequency])
            if k is None and source in (None, "wordnet"):
                candidates = self._with_listed(entry, candidates)
            candidates.sort(key=lambda each: (each.rank, -each.merit))
            return self._variant_rows(entry, candidates[: limit or None])

    def _generated(
        self,
        entry: Entry,
        source: str | None,
        k: int | None,
        min_frequency: int,
        synsets: list[str],
    ) -> list[Candidate]:
        offered = self._substitutes(entry, source, synsets, k)
        offered = [[each for each in row if each.uses >= min_frequency] for row in offered]
        choices: Iterable[tuple[Substitute | None, ...]] = [
            (each,) for row in offered for each in row
        ]
        if k is not None:
            offered = [
                sorted(row, key=lambda each: (-each.nearness, -each.uses))[:k] for row in offered
            ]
            choices = [(each,) for row in offered for each in row]
            if len(offered) == 2:
                choices = [
                    both for both in product(*([None, *row] for row in offered)) if any(both)
                ]
        chosen = [tuple(filter(None, choice)) for choice in choices]
        candidates = [Candidate(with_substitutes(entry, words), words) for words in chosen]
        self._count_candidates(entry, candidates)
        return candidates

    def _substitutes(
        self, entry: Entry, source: str | None, synsets: list[str], k: int | None
    ) -> list[list[Substitute]]:
        """The near words of each content word that a stated constraint does not fix."""
        language = entry.language
        sources = self._near_sources(language, source)
        fixed = {
            constraint.component
            for constraint in entry.constraints
            if constraint.dimension == "substitution"
            and (constraint.value, constraint.strength)
            in (("yes", "forbidden"), ("no", "required"))
        }
        rows = []
        for index in content_words(entry):
            part = entry.components[index]
            if part.upos not in VARIED_TAGS or fixed & {None, index}:
                continue
            found: dict[str, Substitute] = {}
            for kind in sources:
                near = self._near_words([part.lemma], part.upos, language, kind, synsets)
                ranked = list(near.get(part.lemma, {}).items())
                for rank, (word, how) in enumerate(
                    ranked[: None if kind == "wordnet" or k else NEAR_BY_DEFAULT]
                ):
                    each = found.setdefault(word, Substitute(index, word))
                    each.sources.append(f"{kind}:{how}" if isinstance(how, str) else kind)
                    if isinstance(how, str):
                        each.bonus += WORDNET_NEARNESS[how] * (0.2 + 0.8 / (1 + rank / 10))
                    elif kind == "neighbours":
                        each.bonus += 0.3 / (1 + rank / 10)
                    else:
                        each.cosine = how
            for word in (part.lemma, *part.alternatives):
                found.pop(word, None)
            self._describe(list(found.values()), part.lemma, part.upos, language)
            rows.append(list(found.values()))
        return rows

    def _describe(
        self, substitutes: list[Substitute], lemma: str, upos: str, language: str
    ) -> None:
        """Fill in each near word's frequency, and its cosine if the lexicon has a space."""
        words = [each.lemma for each in substitutes]
        uses = self._lemma_frequencies(set(words), language)
        cosines = np.full(len(words), np.nan)
        if space := self._space(language):
            own, others = space.vectors([lemma], upos)[0], space.vectors(words, upos)
            cosines = ratio(others @ own, np.linalg.norm(others, axis=1) * np.linalg.norm(own))
        for each, cosine in zip(substitutes, cosines, strict=True):
            each.uses, each.cosine = uses[each.lemma], each.cosine or optional(cosine)

    def _count_candidates(self, entry: Entry, candidates: list[Candidate]) -> None:
        shape, language = shape_of(entry), entry.language
        if not (candidates and self._counted(language)):
            return
        if shape and shape.plain:
            counts = self._pairs(language)[shape.relation]
            heads, dependents = zip(*(shape.units(each.entry) for each in candidates), strict=True)
            table = contingency(
                counts, counts.heads.find_all(heads), counts.dependents.find_all(dependents)
            )
            for each, count, score in zip(candidates, table.pair.tolist(), pmi(table), strict=True):
                each.frequency, each.pmi = int(count), optional(score)
        elif shards := self._shards(language):
            frames = {frame.component: frame for frame in word_frames(entry, self._template(entry))}
            fillers = count_fillers(shards, frames.values())
            for each in candidates if frames else ():
                each.frequency = min(
                    fillers[frames[word.component]][word.lemma] for word in each.substitutes
                )
            self._score_candidates([each for each in candidates if each.frequency])

    def _count_with_slots(self, entry: Entry, candidates: Sequence[Candidate]) -> None:
        """A use of *rendere valore* is none of *rendersi valore*, though the pair is the same."""
        shape, slots = shape_of(entry), Need.POSSESSOR | Need.OWNER | Need.REFLEXIVE
        if not (candidates and shape and shape.plain and self._shards(entry.language)):
            return
        nodes = self._template(entry).nodes
        if len(nodes) > len(shape.head + shape.dependent) or any(n.needs & slots for n in nodes):
            others = [each.entry for each in candidates]
            _, uses = self._phrase_patterns(others, list(map(self._template, others)))
            for each, count in zip(candidates, uses.tolist(), strict=True):
                each.frequency, each.pmi = count, each.pmi if count else None

    def _score_candidates(self, candidates: Sequence[Candidate]) -> None:
        if not candidates:
            return
        scored = self._measured([each.entry for each in candidates], [], 0)
        columns = scored.column("pair_frequency"), scored.column("pmi")
        for each, frequency, score in zip(candidates, *columns, strict=True):
            each.frequency, each.pmi = (
                None if np.isnan(frequency) else int(frequency),
                optional(score),
            )

    def _with_listed(self, entry: Entry, generated: list[Candidate]) -> list[Candidate]:
        """Add the entry's own alternatives, its linked variants, and its synset mates."""
        listed = [
            Candidate(with_substitutes(entry, words), words, ("entry",), confirmed=True)
            for index, part in enumerate(entry.components)
            for words in [(Substitute(index, lemma, bonus=1),) for lemma in part.alternatives]
        ]
        if entry.id:
            incoming = select(links.c.entry_id).filter_by(kind="variant", target=entry.id)
            with self.database.reading() as connection:
                ids = [
                    *connection.scalars(incoming),
                    *(k.target for k in entry.links if k.kind == "variant"),
                ]
            linked = (other for other in self.entries(ids) if other.status != "rejected")
            listed += [Candidate(other, sources=("link",), confirmed=True) for other in linked]
        own = set(_lemmas(entry, content_only=True))
        phrases = [form for form in self._synset_mates(entry) if " " in key(form)]
        for other in self.analyse_all(phrases, entry.language, verbal=True) if phrases else ():
            if len(own - set(_lemmas(other, content_only=True))) <= 1 and set(_lemmas(entry)) & set(
                _lemmas(other)
            ):
                listed.append(Candidate(other, sources=(MATE,)))
        self._score_candidates(listed)
        fixed = [index for index, part in enumerate(entry.components) if is_fixed(part)]
        merged = {tuple(g.entry.components[i].lemma for i in fixed): g for g in generated}
        for each in listed:
            same = merged.pop(_lemmas(each.entry), None)
            if same and same.confirmed:
                merged[(*_lemmas(same.entry), same.entry.form)] = same
            elif same:
                each.sources += same.sources + tuple(
                    s for word in same.substitutes for s in word.sources
                )
            merged[_lemmas(each.entry)] = each
        itself = _lemmas(entry)
        return [each for lemmas, each in merged.items() if each.confirmed or lemmas != itself]

    def _variant_rows(self, entry: Entry, candidates: list[Candidate]) -> list[Variant]:
        wordings = self._attested_wordings(entry, candidates)
        forms = [
            wordings.get(index)
            or self._reword(entry, {s.component: s.lemma for s in each.substitutes})
            if each.substitutes
            else each.entry.form
            for index, each in enumerate(candidates)
        ]
        known = select(entries_table.c.form_key, entries_table.c.id).filter_by(
            language=entry.language
        )
        with self.database.reading() as connection:
            ids = {
                form: entry_id
                for batch in batches(map(key, forms))
                for form, entry_id in connection.execute(
                    known.where(entries_table.c.form_key.in_(batch))
                )
            }
        rows = []
        for each, form in zip(candidates, forms, strict=True):
            sources = (*each.sources, *(name for word in each.substitutes for name in word.sources))
            cosines = [word.cosine for word in each.substitutes if word.cosine is not None]
            lemmas = _lemmas(each.entry)
            rows.append(
                Variant(
                    form,
                    " ".join(lemmas),
                    tuple(dict.fromkeys(sources)),
                    each.frequency,
                    each.pmi,
                    each.status,
                    tuple(lemma for lemma in _lemmas(entry) if lemma not in lemmas),
                    min(cosines, default=None),
                    ids.get(key(form)),
                )
            )
        return rows

    def _attested_wordings(self, entry: Entry, candidates: list[Candidate]) -> dict[int, str]:
        """An entry with slots, negation or a stated determiner keeps its own wording."""
        stated = any(
            each.dimension in ("determiner", "number")
            and each.strength in ("required", "forbidden")
            for each in entry.constraints
        )
        framed = any(not (is_fixed(part) or part.feature("Definite")) for part in entry.components)
        seen = [
            index for index, each in enumerate(candidates) if each.frequency and each.substitutes
        ]
        if stated or framed or not seen or entry.root is None:
            return {}
        batch = Batch([template_of(candidates[index].entry) for index in seen])
        found = (match(shard, batch) for shard in self._shards(entry.language))
        trees = (each[each.level == Level.TREE] for each in found if each is not None)
        return {seen[number]: text for number, text in commonest_wordings(trees).items()}


def with_substitutes(entry: Entry, substitutes: Iterable[Substitute]) -> Entry:
    parts = list(entry.components)
    for each in substitutes:
        old = parts[each.component]
        parts[each.component] = Component(
            each.lemma, each.lemma, old.upos, old.head, old.relation, old.features
        )
    return Entry(entry.form, entry.language, tuple(parts))


def _lemmas(entry: Entry, content_only: bool = False) -> tuple[str, ...]:
    if content_only:
        return tuple(entry.components[index].lemma for index in content_words(entry))
    return tuple(part.lemma for part in entry.components if is_fixed(part))
