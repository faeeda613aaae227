"""The command that scores expressions."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from phraseo.commands import options
from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import tell
from phraseo.errors import InputError
from phraseo.exporters.rows import as_row
from phraseo.model.candidates import ACCEPTABLE

if TYPE_CHECKING:
    from phraseo.lexicon.scores.table import ScoreSettings

app = Commands()
EXPLAINED = 10
"""Up to so many rows of a table get the reasons for their idiomaticity."""
BRIEF = (
    *("expression", "frequency", "pair_frequency", "pmi", "log_dice"),
    *("lexical_fixedness", "syntactic_fixedness", "fixedness"),
)


@dataclass
class Measuring:
    """The options that say how measures are computed."""

    source: options.NearSource = None
    k: Annotated[int | None, typer.Option("-k", "--k", help="Near words for each word.")] = None
    unattested: Annotated[
        str, typer.Option(help="Unattested variants in variant_*: skip or orthogonal.")
    ] = "skip"
    space: Annotated[str | None, typer.Option(help="The window space for phrase vectors.")] = None

    def settings(self, threshold: float = ACCEPTABLE) -> "ScoreSettings":
        from phraseo.lexicon.scores.table import ScoreSettings

        return ScoreSettings(self.source, self.k, self.unattested, self.space, threshold)


@app.command()
def score(
    call: Printing,
    expressions: options.Expressions = None,
    table: Annotated[
        Path | None, typer.Option("--from", help="A list or a table of expressions.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Score every entry.")] = False,
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", "--measures", "-m", help="A further column, or 'all'."),
    ] = None,
    *,
    measuring: Measuring,
    threshold: options.Threshold = ACCEPTABLE,
    limit: options.Limit = 0,
    encoding: options.Encoding = None,
) -> None:
    """Give frequency, association, fixedness and idiomaticity, a row for each expression."""
    from phraseo.importers.expressions import read_expressions

    if not (expressions or table or everything):
        raise InputError("Name expressions to score, a table after --from, or --all.")
    if not table:
        call.refuse("without --from", "encoding")
    lexicon, language = call.lexicon, call.language
    given = [
        *(expressions or ()),
        *(read_expressions(table, language or lexicon.language, encoding) if table else ()),
        *(lexicon.entries(language=language) if everything else ()),
    ]
    named = [name.strip() for each in measures or () for name in each.split(",")]
    settings = measuring.settings(threshold)
    scores = lexicon.score(
        given[: limit or None], measures=named, settings=settings, language=language
    )
    held = as_row(scores[0]) if scores else {}
    more = [name for name in held if name in (*named, "idiomaticity", "kind") or "all" in named]
    if any(each.estimate for each in scores) or len({each.words for each in scores}) > 1:
        more += ["words", "estimate"]
    call.print(
        scores,
        brief=list(dict.fromkeys((*BRIEF, *more))),
        empty="There is nothing to score. Name expressions, or make entries with 'phraseo add'.",
    )
    if call.format == "table":
        for each in scores if len(scores) <= EXPLAINED else ():
            if each.idiomaticity_reasons:
                tell(f"{each.expression}: {'; '.join(each.idiomaticity_reasons)}.")
        call.tell_coverage(*(expressions or ())[:EXPLAINED])
        lacking: dict[str, list[str]] = {}
        for each in scores:
            lacking.setdefault(each.reason or "", []).append(each.expression)
        for reason, (first, *others) in lacking.items():
            if reason:
                tell(f"{first}{f' and {len(others):,} more' if others else ''}: {reason}")
