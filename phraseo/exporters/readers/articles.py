"""The one description of an article, which the site, the PDF and the Word file all follow."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from phraseo.exporters.readers.book import BookArticle, Paragraph, Run
from phraseo.exporters.readers.variation import Phrase, constraints, filled, listed, wordings
from phraseo.model.authored import Authored, Equivalent, Meaning, Reference
from phraseo.model.definitions import language_of
from phraseo.model.entry import Constraint, Credit, Entry, Example
from phraseo.model.phrasebook import Phrasebook
from phraseo.model.validation import UNDETERMINED

SPACE = Run("", " ")
_NAMED_TWICE = re.compile(r"(?i)^(.+) (?=\1(?![^\W\d_])\S*\d)")
"""The name of a corpus, before a sentence's id that begins with it."""


@dataclass(frozen=True)
class ArticleWriter:
    book: Phrasebook
    numbers: Mapping[str, Mapping[int, int]]
    """For each article of the book, the printed number of each sense; 0 if it prints none."""
    credits: Mapping[tuple[str, str], int]
    """The number in the list of credits of each source that has a licence."""
    families: Mapping[str, str]

    def article(self, entry: Entry, written: Authored, band: int) -> BookArticle:
        written, general = _for_readers(written, entry.constraints)
        head = [Run("headword", entry.form, entry.language)]
        head += [SPACE, Run("band", self.book.words[f"band {band}"])] if band else []
        paragraphs = [Paragraph("entry", head)]
        if main := [*self._variants(written.references, incoming=False)]:
            paragraphs.append(Paragraph("sense", listed(main, " ")))
        for meaning in written.meanings:
            number = self.numbers[entry.id][meaning.numbers[0]]
            paragraphs += (
                each._replace(sense=number) for each in self._sense(entry, meaning, number)
            )
        shared = [
            *self._examples(entry.examples, entry.language),
            *self._translations((), written.references),
        ]
        if shared and len(written.meanings) > 1:
            paragraphs.append(Paragraph("note", [Run("heading", self.book.words["general"])]))
        paragraphs += shared
        varying = [
            *wordings(entry, self.book),
            *self._variants(written.references, incoming=True),
            *constraints(general, entry, self.book),
        ]
        paragraphs += self._note("varies", listed(varying, " "))
        family = self.families.get(entry.id, "")
        if any(member[-1:].isdigit() for member in family.split(" / ")):  # or none has a count
            paragraphs += self._note("family", [Run("mention", family, entry.language)])
        paragraphs += self._text("usage", entry.usage)
        paragraphs += self._text("origin", entry.origin)
        paragraphs += self._references(written.references)
        cited = (credit for meaning in written.meanings for credit in meaning.credits)
        sources = (
            [Run("citation", text)] for text in dict.fromkeys(c.citation for c in cited) if text
        )
        paragraphs += self._note("source", listed(sources, "; "), "source")
        words = (w for p in entry.components if not p.slot for w in (p.lemma, *p.alternatives))
        return BookArticle(entry.id, entry.form, paragraphs, [*dict.fromkeys(words)])

    def _sense(self, entry: Entry, meaning: Meaning, number: int) -> Iterator[Paragraph]:
        sense = meaning.sense
        parts = [
            Run("number", str(number or "")),
            Run("label", ", ".join(sense.labels)),
            Run("frame", sense.frame and f"[{sense.frame}]", entry.language),
            Run(
                "definition", " ".join(sense.definition.split()), language_of(sense, entry.language)
            ),
        ]
        if runs := listed(([run] for run in parts if run.text), " "):
            yield Paragraph("sense", runs + self._credit_marks(meaning.credits))
        yield from self._translations(meaning.translations, meaning.references)
        yield from self._examples(sense.examples, entry.language)
        varying = [
            *self._variants(meaning.references, incoming=False),
            *self._variants(meaning.references, incoming=True),
            *constraints(sense.constraints, entry, self.book),
        ]
        yield from self._note("varies", listed(varying, " "))
        yield from self._text("usage", sense.usage)
        yield from self._references(meaning.references)

    def _credit_marks(self, credits: Iterable[Credit]) -> Phrase:
        numbers = sorted(
            {self.credits.get((each.source, each.licence), 0) for each in credits} - {0}
        )
        marks = f"[{', '.join(map(str, numbers))}]"
        return [Run("", "\u00a0"), Run("credit", marks)] if numbers else []

    def _examples(self, examples: Iterable[Example], language: str) -> Iterator[Paragraph]:
        for each in examples:
            cited = [SPACE, Run("citation", _NAMED_TWICE.sub("", each.locus))] if each.locus else []
            yield Paragraph("quotation", [Run("example", each.text, language), *cited])
            for other in each.translations:
                yield Paragraph("translated", [Run("rendering", other.text, other.language)])

    def _translations(
        self, given: Sequence[Equivalent], references: Iterable[Reference]
    ) -> Iterator[Paragraph]:
        linked = (each for each in references if each.link.kind == "translation")
        languages: dict[str, dict[str, Phrase]] = {}
        for each in (*given, *(Equivalent(r.form, r.language, r.link.target) for r in linked)):
            target = each.entry_id if each.entry_id in self.numbers else ""
            run = Run("translation", each.text, each.language, target)
            languages.setdefault(each.language, {})[each.text] = [run]
        groups = (
            [Run("heading", self._language_name(code)), SPACE, *listed(texts.values(), "; ")]
            for code, texts in languages.items()
        )
        if languages:
            yield Paragraph("translations", listed(groups, " · "))

    def _language_name(self, code: str) -> str:
        return (
            self.book.words["translation"] if code == UNDETERMINED else _name(code, self.book.code)
        )

    def _variants(self, references: Iterable[Reference], incoming: bool) -> Iterator[Phrase]:
        kinds: dict[str, list[Phrase]] = {}
        for each in references:
            if each.link.kind == "variant" and each.incoming == incoming:
                kinds.setdefault(each.link.variant_kind or "usual", []).append(
                    self._reference(each)
                )
        for kind, phrases in kinds.items():
            template = self.book.words[f"{'has' if incoming else 'is'} {kind}"]
            yield filled(template, listed(phrases, ", ", f" {self.book.words['or']} "))

    def _references(self, references: Sequence[Reference]) -> Iterator[Paragraph]:
        for kind in ("synonym", "antonym", "see"):
            phrases = (self._reference(each) for each in references if each.link.kind == kind)
            yield from self._note(kind, listed(phrases, "; "), "references")

    def _reference(self, reference: Reference) -> Phrase:
        """An entry of another language is named, but it is in another book."""
        link = reference.link
        number = self.numbers.get(link.target, {}).get(reference.sense or 0, 0)
        target = link.target if link.target in self.numbers else ""
        runs = [Run("reference", reference.form, reference.language, target, number)]
        runs += [Run("", f"\u00a0({number})")] * bool(number)
        noted = link.note and (link.kind == "variant" or not reference.incoming)
        return runs + filled(" ({})", [Run("label", link.note)]) if noted else runs

    def _text(self, heading: str, text: str) -> Iterator[Paragraph]:
        if first_and_rest := [line for line in text.splitlines() if line.strip()]:
            first, *rest = first_and_rest
            yield from self._note(heading, [Run("remark", first)])
            yield from (Paragraph("note", [Run("remark", line)]) for line in rest)

    def _note(self, heading: str, runs: Phrase, style: str = "note") -> Iterator[Paragraph]:
        if runs:
            yield Paragraph(style, [Run("heading", self.book.words[heading]), SPACE, *runs])


def _for_readers(
    written: Authored, stated: Sequence[Constraint]
) -> tuple[Authored, list[Constraint]]:
    """Without the links that are lost, or that a more exact one repeats. An entry's constraint
    that a sense overrules moves to the other senses. The rest of them are returned."""
    every = [each for each in written.all_references if not each.lost]

    def repeats(one: Reference, other: Reference) -> bool:
        own, exact = one.link, other.link
        same = (own.kind, own.target) == (exact.kind, exact.target) and own.kind != "variant"
        ends = [(own.sense, exact.sense), (own.target_sense, exact.target_sense)]
        return same and all(a in ("", b) for a, b in ends) and any(a != b for a, b in ends)

    def kept(references: Sequence[Reference]) -> tuple[Reference, ...]:
        return tuple(r for r in references if not (r.lost or any(repeats(r, o) for o in every)))

    overruled = {each.feature for meaning in written.meanings for each in meaning.sense.constraints}
    meanings = []
    for meaning in written.meanings:
        own = {each.feature: each for each in stated if each.feature in overruled}
        own |= {each.feature: each for each in meaning.sense.constraints}
        sense = replace(meaning.sense, constraints=(*own.values(),)) if own else meaning.sense
        meanings.append(replace(meaning, sense=sense, references=kept(meaning.references)))
    general = [each for each in stated if each.feature not in overruled]
    return Authored((*meanings,), kept(written.references)), general


@cache
def _name(code: str, wording: str) -> str:
    import icu

    return str(icu.Locale(code).getDisplayName(icu.Locale(wording)))
