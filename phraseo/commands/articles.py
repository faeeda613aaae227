"""The command that shows an article."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from phraseo.commands import options
from phraseo.commands.authored import authored_sections, sense_lines
from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import console, readable
from phraseo.commands.selection import marked
from phraseo.exporters.rows import cell_text, write_json

if TYPE_CHECKING:
    from rich.text import Text

    from phraseo.model.article import Article
    from phraseo.model.entry import Entry
    from phraseo.model.lines import Match

app = Commands()
LABEL_WIDTH = 13


@app.command()
def show(
    call: Printing,
    expression: options.Expression,
    whole: Annotated[
        bool, typer.Option("--all", help="Also every sense, the tree, and the raw figures.")
    ] = False,
) -> None:
    """Show an expression's article: senses, uses, how it varies, variants and examples."""
    if call.format in ("tsv", "csv"):
        call.refuse("on the one row of scores", "whole")
    article = call.lexicon.show(call.meant(expression))
    if call.format == "json":
        write_json(article, sys.stdout)
    elif call.format == "table":
        print_article(article, whole)
    else:
        call.print([article.score])


def print_article(article: "Article", whole: bool = False) -> None:
    from rich.text import Text

    screen, entry = console(), article.entry
    code = f"({entry.category})" if whole and entry.category else ""
    kind = " ".join(filter(None, (article.kind, code)))
    kind = ", ".join(filter(None, (kind, entry.status))) if entry.id else "not an entry"
    lines = [Text.assemble((cell_text(entry.form), "bold"), "  ", (kind, "dim"))]

    def add(label: str, text: "str | Text", width: int) -> None:
        body = text if isinstance(text, Text) else Text(cell_text(text))
        for line in body.wrap(screen, max(screen.width - width, 20)):
            line.rstrip()
            lines.append(Text.assemble((label.ljust(width), "bold"), line))
            label = ""

    for label, text in sense_lines(article, whole):
        add(label, text, 5)
    lines.append(Text())
    for label, texts in _sections(article, whole).items():
        for index, each in enumerate(texts):
            add("" if index else label, each, LABEL_WIDTH)
    screen.print(Text("\n").join(lines), soft_wrap=True)


def _structure(entry: "Entry") -> str:
    """The tree in brackets: `spill [obj [det the] beans]`."""

    def phrase(index: int) -> str:
        part = entry.components[index]
        word = part.form or part.lemma or f"<{part.slot}>"
        below = {
            i: f"[{entry.components[i].relation} {phrase(i)}]" for i in entry.dependents(index)
        }
        return " ".join(text for _, text in sorted((below | {index: word}).items()))

    return phrase(entry.root or 0)


def _sections(article: "Article", whole: bool) -> dict[str, list["str | Text"]]:
    from phraseo.model.notation import constraint_text

    entry = article.entry
    stated = [constraint_text(each, entry) for each in entry.constraints]
    if article.near_misses:
        stated.append(f"Uses that break them: {article.near_misses:,}. See 'find --near-misses'.")
    worded = (
        f"Only this wording is counted. Lines with its words in other wordings: "
        f"{article.other_wordings:,}. See 'find --level tree'."
    )
    tree = f"{article.doubt_on_tree} If they are the expression, use 'edit --tree corpus'."
    offered = f"by {', '.join(entry.offers)}: use 'edit --offer accept' or 'edit --offer decline'"
    sections: dict[str, list[str | Text]] = {
        "Uses": [
            article.uses,
            _harvest(article),
            worded if article.other_wordings else "",
            article.lines_of_others,
        ],
        "Tree": [tree if article.disagreement else ""],
        "Varies": [article.varies],
        "Scores": [*article.meaning],
        "Constraints": [*stated],
        **(_details(article) if whole else {}),
        "Variants": [*_variants(article)],
        **authored_sections(article),
        "Corpus": [article.doubt_on_examples, *(_line(article, each) for each in article.examples)],
        "Offered": [*article.offers, offered if entry.offers else ""],
    }
    return {label: [text for text in texts if text] for label, texts in sections.items()}


def _line(article: "Article", line: "Match") -> "Text":
    notes = filter(None, (line.sentence_id, line.label, article.doubts.get(line.line)))
    return marked(line).append(cell_text(f"  ({', '.join(notes)})"), "dim")


def _details(article: "Article") -> dict[str, list["str | Text"]]:
    from phraseo.lexicon.uses.constraints import evidence_of

    entry, score = article.entry, article.score
    figures = {
        "idiomaticity": None if score.fixedness is None else score.idiomaticity,
        "fixedness": score.fixedness,
        "lexical": score.lexical_fixedness,
        "syntactic": score.syntactic_fixedness,
        "PMI": score.pmi,
        "logDice": score.log_dice,
    }
    known = (f"{name} {readable(value)}" for name, value in figures.items() if value is not None)
    levels = (f"{name} {count:,}" for name, count in article.levels.items())
    forms = (
        f"{each.pattern} {each.share:.0%} ({each.count:,})" for each in article.canonical_forms
    )
    return {
        "Structure": [f"flat: {entry.flat_reason}" if entry.flat_reason else _structure(entry)],
        "Levels": [" · ".join(levels) if any(article.levels.values()) else ""],
        "Indices": [" · ".join(known)],
        "Usual form": [" · ".join(forms)],
        "Findings": [
            f"{each.condition} is {_SEEN[each.strength]}, {evidence_of(each)}"
            for each in article.findings
        ],
    }


_SEEN: dict[str | None, str] = {
    "required": "always found",
    "usual": "usual",
    "allowed": "common",
    "rare": "rare",
    "forbidden": "never found",
}


def _harvest(article: "Article") -> str:
    if article.harvest:
        return f"{article.harvest.summary} {article.harvest.on_others * bool(article.variants)}"
    return "Only a sample was searched; 'phraseo harvest' searches the rest." * article.can_harvest


def _variants(article: "Article") -> list[str]:
    likely = ", ".join(
        f"{each.variant} ({each.frequency:,})" if each.frequency else each.variant
        for each in article.variants
        if each.kind == "likely"
    )
    found = {"confirmed": article.family, "likely": likely}
    return [f"{kind}: {text}" for kind, text in found.items() if text] or ["none found"]
