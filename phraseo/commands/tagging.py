"""Commands for finding expressions in running text."""

import sys
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from phraseo.commands import options
from phraseo.commands.groups import evaluate_app
from phraseo.commands.options import Format, open_lexicon
from phraseo.commands.output import print_report, print_rows, tell
from phraseo.exporters.rows import as_row, write_separated

app = typer.Typer()

SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Leave out sentences that are broken.")]
NOTHING = "No expression was found. Check --lang, or add entries with 'learn' or 'import entries'."


class TagFormat(StrEnum):
    cupt = "cupt"
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


@app.command()
def learn(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Annotated .cupt files, or folders of them.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="A .cupt file to choose the settings on; by default, cross-validate."),
    ] = None,
    name: options.SourceName = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    skip_bad: SkipBad = False,
    licence: options.Licence = "",
    replace: options.Replace = False,
) -> None:
    """Make entries of the expressions in .cupt files, and fit the tagger."""
    learning = open_lexicon(context).learn(
        *files,
        dev=dev,
        name=name,
        language=language,
        encoding=encoding,
        skip_bad=skip_bad,
        licence=licence,
        replace=replace,
    )
    print_report(learning.report)
    if learning.f is None:
        tell("There is too little annotation to fit a classifier, so only entries will be tagged.")
    else:
        tell(
            f"The tagger's threshold is {learning.threshold:.2f}, which gave an MWE-based F of "
            f"{100 * learning.f:.1f} on {learning.chosen_on}."
        )


@app.command()
def tag(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="CoNLL-U, .cupt or plain text.")],
    format: Annotated[
        TagFormat, typer.Option("--format", help="The whole file, or a row for each expression.")
    ] = TagFormat.cupt,
    threshold: Annotated[
        float | None, typer.Option(help="The least confidence; by default, what 'learn' chose.")
    ] = None,
    entries_only: Annotated[
        bool, typer.Option("--entries-only", help="Tag no expression that is not an entry.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="For plain text, a spaCy model; by default, the language's.")
    ] = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    skip_bad: SkipBad = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Find expressions in running text, and write it as .cupt."""
    lexicon = open_lexicon(context)
    settings: dict[str, Any] = {"threshold": threshold, "entries_only": entries_only}
    settings |= {"model": model, "language": language, "encoding": encoding}
    settings |= {"skip_bad": skip_bad, "scheduler": scheduler}
    if format is TagFormat.cupt:
        lexicon.write_tagged(file, sys.stdout.buffer, **settings)
        return
    rows = lexicon.tag(file, **settings)
    if format not in (TagFormat.tsv, TagFormat.csv):
        print_rows(rows, Format(format), empty=NOTHING)
    elif first := next(rows, None):
        columns, separator = [*as_row(first)], "," if format is TagFormat.csv else "\t"
        write_separated(map(as_row, chain([first], rows)), columns, separator, sys.stdout)
    else:
        tell(NOTHING)


@evaluate_app.command("tagging")
def evaluate_tagging(
    gold: Annotated[Path, typer.Argument(help="The annotated .cupt file.")],
    system: Annotated[Path, typer.Argument(help="The same sentences, as a tagger wrote them.")],
    train: Annotated[
        list[Path] | None, typer.Option(help="A training file, which tells seen from unseen.")
    ] = None,
    encoding: options.Encoding = None,
    format: options.FormatOption = Format.table,
) -> None:
    """Score a tagged .cupt file as PARSEME does: by expressions and by words."""
    from phraseo.lexicon import Lexicon

    scores = Lexicon.evaluate_tagging(gold, system, train=train or (), encoding=encoding)
    rows = [as_row(score) for score in scores]
    if format is Format.table:
        rows = [{n: f"{v:.4f}" if type(v) is float else v for n, v in row.items()} for row in rows]
    print_rows(rows, format)
