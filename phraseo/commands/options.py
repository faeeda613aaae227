"""The arguments and options that many commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from phraseo.lexicon import Lexicon


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


Expression = Annotated[str, typer.Argument(help="An expression, as typed, or an entry's id.")]
Paths = Annotated[list[Path], typer.Argument(help="Files or folders.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
Limit = Annotated[int, typer.Option("--limit", min=0, help="Most rows to print; 0 prints all.")]
Language = Annotated[
    str | None, typer.Option("--lang", help="A language code, in place of the lexicon's own.")
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", help="The files' encoding, if it is not Unicode.")
]
SourceName = Annotated[
    str | None, typer.Option("--name", help="A name for the source; by default, the file's.")
]
Licence = Annotated[str, typer.Option("--licence", "--license", help="The source's licence.")]
SourceVersion = Annotated[str, typer.Option("--version", help="The source's version.")]
NearSource = Annotated[
    str | None,
    typer.Option(
        "--source", help="Near words from: space, neighbours, wordnet, counts, or a space."
    ),
]
NearCount = Annotated[int | None, typer.Option("-k", "--k", help="Near words for each word.")]
Unattested = Annotated[
    str, typer.Option(help="Unattested variants in variant_*: skip or orthogonal.")
]
PhraseSpace = Annotated[str | None, typer.Option(help="The window space for phrase vectors.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", help="The address of a Dask scheduler to work on.")
]
OutputFile = Annotated[Path, typer.Option("-o", "--output", help="The file to write.")]
ExportQuery = Annotated[
    str | None, typer.Option("--query", "--search", help="Only what this search finds.")
]
IncludeRejected = Annotated[
    bool, typer.Option("--include-rejected", help="Export rejected entries too.")
]
PartOfSpeech = Annotated[
    str | None, typer.Option("--pos", "--upos", help="Only noun, verb, adj or adv.")
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Take the place of the source with the same name.")
]


def lexicon_folder(context: typer.Context) -> Path:
    folder: Path = context.obj
    return folder


def open_lexicon(context: typer.Context) -> "Lexicon":
    """Open the lexicon that -L names, until the command ends."""
    from phraseo.lexicon import Lexicon

    return context.with_resource(Lexicon(lexicon_folder(context)))
