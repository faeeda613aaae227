"""Importing wordnets and VerbNet."""

from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands.groups import import_app
from phraseo.commands.options import Encoding, Language, Licence, Replace, SourceName, open_lexicon
from phraseo.commands.output import print_report
from phraseo.errors import InputError

app = typer.Typer()

Entries = Annotated[
    bool, typer.Option("--entries/--no-entries", help="Make entries of the multiword verbs.")
]


@import_app.command("wordnet")
def import_wordnet(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Folders, archives or files; by default, the installed WordNet."),
    ] = None,
    name: SourceName = None,
    language: Language = None,
    licence: Licence = "",
    encoding: Encoding = None,
    entries: Entries = True,
    replace: Replace = False,
) -> None:
    """Import Princeton's WordNet, WN-LMF, Open Multilingual Wordnet tab files or ili-map files."""
    if name and paths and len(paths) > 1:
        raise InputError("Each path is a source of its own. With --name, import one at a time.")
    lexicon = open_lexicon(context)
    for path in paths or (None,):
        report = lexicon.import_wordnet(
            path,
            name=name,
            language=language,
            licence=licence,
            encoding=encoding,
            entries=entries,
            replace=replace,
        )
        print_report(report)


@import_app.command("multiwordnet")
def import_multiwordnet(
    context: typer.Context,
    path: Annotated[
        Path | None, typer.Argument(help="The dumps' folder; by default, the installed package.")
    ] = None,
    name: SourceName = None,
    language: Language = None,
    licence: Licence = "",
    encoding: Encoding = None,
    entries: Entries = True,
    replace: Replace = False,
) -> None:
    """Import one language of MultiWordNet from its SQL dumps."""
    report = open_lexicon(context).import_multiwordnet(
        path,
        name=name,
        language=language,
        licence=licence,
        encoding=encoding,
        entries=entries,
        replace=replace,
    )
    print_report(report)


@import_app.command("verbnet")
def import_verbnet(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A folder or an archive of VerbNet's XML files.")],
    name: SourceName = None,
    language: Language = None,
    licence: Licence = "",
    replace: Replace = False,
) -> None:
    """Import VerbNet's classes of verbs."""
    report = open_lexicon(context).import_verbnet(
        path, name=name, language=language, licence=licence, replace=replace
    )
    print_report(report)
