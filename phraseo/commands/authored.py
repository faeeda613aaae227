"""Printing what editors and dictionaries wrote of an entry."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from phraseo.exporters.rows import cell_text
from phraseo.model.text import amount

if TYPE_CHECKING:
    from rich.text import Text

    from phraseo.model.article import Article
    from phraseo.model.authored import Meaning, Reference
    from phraseo.model.entry import Example

SENSES = 8
TRANSLATIONS = 4
"""A sense with more than this shows them only on request."""


def sense_lines(article: "Article", whole: bool) -> Iterator[tuple[str, "str | Text"]]:
    """Each line, with what stands in its margin."""
    meanings = article.authored.meanings
    shown = meanings if whole or len(meanings) <= SENSES + 1 else meanings[:SENSES]
    for meaning in shown:
        yield f"{meaning.numbers[0]:>3}.", _definition(article, meaning, whole)
        yield from (("", line) for line in _details(article, meaning, whole))
    if len(shown) < len(meanings):
        yield "", f"and {amount(len(meanings) - len(shown), 'more senses')}: add --all"


def authored_sections(article: "Article") -> dict[str, list["str | Text"]]:
    entry = article.entry
    return {
        "Labels": [", ".join(f"{each.word}: {each.label}" for each in entry.alternative_labels)],
        "Links": [*map(_reference, article.authored.references)],
        "Examples": [*_examples(entry.examples)],
        "Usage": [entry.usage],
        "Origin": [entry.origin],
        "Note": [entry.note],
        "Comments": [
            f"{number}. {each.text}" + f" ({each.author})" * bool(each.author)
            for number, each in enumerate(entry.comments, 1)
        ],
        "Unfinished": ["; ".join(gap.problem for gap in article.authored.gaps[:SENSES])],
    }


def _definition(article: "Article", meaning: "Meaning", whole: bool) -> "Text":
    from rich.text import Text

    from phraseo.model.notation import constraint_text

    sense = meaning.sense
    marks = [*sense.labels, sense.frame, sense.category]
    marks += [constraint_text(each, article.entry) for each in sense.constraints]
    marks += [f"in {sense.definition_language}"] * bool(sense.definition_language)
    before = f"({', '.join(filter(None, marks))}) " if any(marks) else ""
    text = sense.definition or article.glosses.get(sense.id) or "no definition"
    credits = [*dict.fromkeys(each.source for each in meaning.credits if each.source)]
    credits += sense.synsets if whole or not sense.definition else ()
    credits += (f"also sense {number}" for number in meaning.numbers[1:])
    after = f"  [{', '.join(credits)}]" if credits else ""
    return Text.assemble(cell_text(before + text), (cell_text(after), "dim"))


def _details(article: "Article", meaning: "Meaning", whole: bool) -> Iterator["str | Text"]:
    """Examples keep the numbers that they have in their own senses."""
    if meaning.translations and (whole or len(meaning.translations) <= TRANSLATIONS):
        yield " · ".join(
            f"{each.language}: {each.text}" + " (an entry)" * bool(each.entry_id)
            for each in meaning.translations
        )
    for number in meaning.numbers:
        sense = article.entry.senses[number - 1]
        if whole and number != meaning.numbers[0]:
            yield f"as sense {number}: {sense.definition}"
        if whole or not sense.source or article.entry.status == "approved":
            yield from _examples(sense.examples)
    if meaning.sense.usage:
        yield f"Usage: {meaning.sense.usage}"
    yield from map(_reference, meaning.references)


def _examples(examples: Sequence["Example"]) -> Iterator["Text"]:
    from rich.text import Text

    for number, example in enumerate(examples, 1):
        yield Text.assemble(
            (f"({number}) " * (len(examples) > 1), "dim"),
            (cell_text(f"“{example.text}”"), "italic"),
            (cell_text(f" ({example.locus})" * bool(example.locus)), "dim"),
            *(cell_text(f" · {each.language}: {each.text}") for each in example.translations),
        )


def _reference(reference: "Reference") -> str:
    from dataclasses import replace

    from phraseo.model.notation import link_text

    link = replace(reference.link, target_sense=str(reference.sense or ""))
    if not reference.incoming:
        return link_text(link, reference.form)
    sense = f", sense {reference.sense}" * bool(reference.sense)
    kind = "has the variant" if link.kind == "variant" else link.kind
    details = "".join(f", {each}" for each in (link.variant_kind, link.note) if each)
    return f"{kind}: {reference.form}{sense} (stated there{details})"
