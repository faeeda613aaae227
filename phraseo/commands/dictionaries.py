"""Commands that exchange entries with dictionary tools and spreadsheets."""

from typing import Annotated

import typer

from phraseo.commands.groups import export_app, import_app
from phraseo.commands.options import (
    Encoding,
    ExportQuery,
    IncludeRejected,
    Language,
    Licence,
    OutputFile,
    Paths,
    Replace,
    SourceName,
    SourceVersion,
    open_lexicon,
)
from phraseo.commands.output import print_report, print_written, tell
from phraseo.model.text import printable

app = typer.Typer()
SHOWN_CHANGES = 50


@import_app.command("entries")
def import_entries(
    context: typer.Context,
    paths: Paths,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would change.")
    ] = False,
    name: SourceName = None,
    version: SourceVersion = "",
    licence: Licence = "",
    replace: Replace = False,
    encoding: Encoding = None,
    language: Language = None,
) -> None:
    """Expressions: one a line, CSV, TSV, xlsx or Wiktextract; or an edited export."""
    reports = open_lexicon(context).import_entries(
        paths,
        language,
        name=name,
        version=version,
        licence=licence,
        encoding=encoding,
        replace=replace,
        dry_run=dry_run,
    )
    if dry_run:
        tell("A dry run: nothing is changed. The import would give this.")
    for report in reports:
        shown = report.changes if dry_run else report.changes[:SHOWN_CHANGES]
        for change in shown:
            typer.echo(printable(" ".join(change.split())))
        if len(shown) < len(report.changes):
            typer.echo(f"... and {len(report.changes) - len(shown):,} more changes.")
        print_report(report)
        for conflict in report.conflicts:
            tell(f"Conflict, left as it is in the lexicon. {' '.join(conflict.split())}")


def export(
    context: typer.Context,
    output: OutputFile,
    query: ExportQuery = None,
    include_rejected: IncludeRejected = False,
    language: Annotated[str | None, typer.Option("--lang", help="Only this language.")] = None,
) -> None:
    written = open_lexicon(context).export_dictionary(
        str(context.command.name),
        output,
        query=query,
        include_rejected=include_rejected,
        language=language,
    )
    print_written(written, output)


export_app.command("dmlex", help="DMLex JSON, for one language.")(export)
export_app.command("tei", help="TEI Lex-0.")(export)
export_app.command("csv", help="A table that can be edited and imported again.")(export)
export_app.command("xlsx", help="A workbook that can be edited and imported again.")(export)
