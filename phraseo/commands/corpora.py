"""Commands that import corpora and counts."""

from typing import Annotated

import typer

from phraseo.commands.groups import import_app
from phraseo.commands.options import (
    Encoding,
    Language,
    Licence,
    Paths,
    Replace,
    Scheduler,
    SourceName,
    SourceVersion,
    open_lexicon,
)
from phraseo.commands.output import print_report

app = typer.Typer()
DialectOption = Annotated[
    str | None,
    typer.Option(
        "--dialect", help="The annotation scheme, or your own .toml table; by default, recognised."
    ),
]
ExamplesOnly = Annotated[
    bool, typer.Option("--examples-only", help="Keep it out of all counts and scores.")
]


@import_app.command("corpus")
def import_corpus(
    context: typer.Context,
    paths: Paths,
    name: SourceName = None,
    language: Language = None,
    dialect: DialectOption = None,
    encoding: Encoding = None,
    vertical: Annotated[
        bool, typer.Option("--vertical", help="Read vertical files, whatever they are called.")
    ] = False,
    columns: Annotated[
        str, typer.Option(help="A vertical file's columns: word,tag,lemma. By default, guessed.")
    ] = "",
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Count bad sentences and go on without them.")
    ] = False,
    examples_only: ExamplesOnly = False,
    scheduler: Scheduler = None,
    version: SourceVersion = "",
    licence: Licence = "",
    replace: Replace = False,
) -> None:
    """Index and count a corpus in CoNLL-U, .cupt or vertical files, plain or compressed."""
    report = open_lexicon(context).import_corpus(
        *paths,
        name=name,
        language=language,
        dialect=dialect,
        encoding=encoding,
        vertical=vertical,
        columns=columns,
        skip_bad=skip_bad,
        statistics=not examples_only,
        scheduler=scheduler,
        version=version,
        licence=licence,
        replace=replace,
    )
    print_report(report)


@import_app.command("text")
def import_text(
    context: typer.Context,
    paths: Paths,
    name: SourceName = None,
    language: Language = None,
    model: Annotated[
        str | None, typer.Option(help="A spaCy model's name or folder; by default, the language's.")
    ] = None,
    dialect: DialectOption = None,
    encoding: Encoding = None,
    examples_only: ExamplesOnly = False,
    version: SourceVersion = "",
    licence: Licence = "",
    replace: Replace = False,
) -> None:
    """Parse plain text with spaCy, on all cores, and import it as a corpus."""
    report = open_lexicon(context).import_text(
        *paths,
        name=name,
        language=language,
        model=model,
        dialect=dialect,
        encoding=encoding,
        statistics=not examples_only,
        version=version,
        licence=licence,
        replace=replace,
    )
    print_report(report)


@import_app.command("counts")
def import_counts(
    context: typer.Context,
    paths: Paths,
    name: SourceName = None,
    language: Language = None,
    relation: Annotated[
        str | None, typer.Option(help="The relation of rows that name none (verb-object).")
    ] = None,
    words: Annotated[
        int, typer.Option(min=0, help="The size of the counted corpus, for figures per million.")
    ] = 0,
    encoding: Encoding = None,
    version: SourceVersion = "",
    licence: Licence = "",
    replace: Replace = False,
) -> None:
    """Load a table of pairs: head, dependent, count, and optionally pattern and relation."""
    report = open_lexicon(context).import_counts(
        *paths,
        name=name,
        language=language,
        relation=relation,
        words=words,
        encoding=encoding,
        version=version,
        licence=licence,
        replace=replace,
    )
    print_report(report)
