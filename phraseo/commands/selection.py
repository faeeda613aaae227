"""The options that choose among an expression's uses, and the printing of concordance lines."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from phraseo.commands.output import console, print_rows
from phraseo.exporters.rows import as_row, cell_text
from phraseo.model.lines import LEVELS, Match, Selection

if TYPE_CHECKING:
    from rich.text import Text

SIDE = 45
_OPTIONAL = ("predicted", "confidence", "before", "after", "nodes")


@dataclass
class Choosing:
    """The options that make a `Selection`."""

    level: Annotated[
        str | None,
        typer.Option(help=f"Every match at this level or a stricter one: {', '.join(LEVELS)}."),
    ] = None
    where: Annotated[
        list[str] | None,
        typer.Option(help="A condition: passive, determiner=definite, adjectives!=whole."),
    ] = None
    corpus: Annotated[list[str] | None, typer.Option(help="A corpus, or a file in one.")] = None
    document: Annotated[
        list[str] | None, typer.Option(help="A condition on metadata: genre=fiction.")
    ] = None
    label: Annotated[
        str | None,
        typer.Option(
            help="Only lines that annotators gave this label, such as literal; or any, none or "
            "disputed. This is not a usage label of a sense."
        ),
    ] = None
    usage: Annotated[
        str | None, typer.Option(help="Only lines that are predicted to be literal, or idiomatic.")
    ] = None
    pair: Annotated[
        bool, typer.Option("--pair", help="The plain lemma pair, whatever the entry says.")
    ] = False

    def selection(self, near_misses: bool = False) -> Selection:
        conditions = self.where or (), self.corpus or (), self.document or ()
        return Selection(self.level, *conditions, near_misses, self.label, self.usage, self.pair)


def marked(line: Match, start: int = 0, stop: int | None = None) -> "Text":
    """Part of a line, with its matched words in bold on a terminal and in brackets elsewhere."""
    from rich.text import Text

    stop = len(line.text) if stop is None else stop
    text, at = Text(), start
    for first, last in line.spans:
        if start <= first and last <= stop:
            word = cell_text(line.text[first:last])
            text.append(cell_text(line.text[at:first]))
            text.append(word if sys.stdout.isatty() else f"[{word}]", "bold cyan")
            at = last
    return text.append(cell_text(line.text[at:stop]))


def print_lines(lines: Sequence[Match], format: str, empty: str) -> None:
    if format != "table" or not lines:
        unused = [name for name in _OPTIONAL if not any(getattr(line, name) for line in lines)]
        unused += [] if format == "json" else ["spans"]
        rows = [{k: v for k, v in as_row(line).items() if k not in unused} for line in lines]
        print_rows(rows, format, brief=("sentence_id", "text"), empty=empty)
        return
    from rich.text import Text

    screen = console()
    notes = [", ".join(filter(None, (line.level, *line.form, _verdicts(line)))) for line in lines]
    ids = [cell_text(line.sentence_id) for line in lines]
    if any(line.before or line.after for line in lines):
        for line, name, note in zip(lines, ids, notes, strict=True):
            screen.print(Text(f"{name}  {note}", "dim"))
            screen.print(cell_text(line.before), marked(line), cell_text(line.after), end="\n\n")
        return
    id_width = max(map(len, ids))
    side = max(min(SIDE, (screen.width - id_width - max(map(len, notes)) - 24) // 2), 12)
    rows_out = []
    for line, name, note in zip(lines, ids, notes, strict=True):
        left = cell_text(line.left)
        rest = marked(line, len(line.left))
        rest.truncate(side + 20, overflow="ellipsis", pad=True)
        left = left.rjust(side) if len(left) <= side else f"…{left[1 - side :]}"
        rows_out.append(
            Text.assemble((name.ljust(id_width), "dim"), "  ", left, rest, "  ", (note, "dim"))
        )
    screen.print(Text("\n").join(rows_out), soft_wrap=True)


def _verdicts(line: Match) -> str:
    said = [f"labelled {line.label}"] if line.label else []
    said += [f"predicted {line.predicted} ({line.confidence:.0%})"] if line.predicted else []
    return ", ".join(said)
