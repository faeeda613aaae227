"""The arguments and options that many commands share."""

from typing import Annotated, Literal

import typer

RowFormat = Literal["table", "tsv", "csv", "json"]
Expression = Annotated[str, typer.Argument(help="An expression, as typed, or an entry's id.")]
AnyEntry = Annotated[str | None, typer.Argument(help="An entry; by default, all.")]
OneEntry = Annotated[str | None, typer.Option("--entry", help="Only this expression's labels.")]
Expressions = Annotated[list[str] | None, typer.Argument(help="Entries or not.")]
Format = Annotated[RowFormat, typer.Option("--format", help="How to print the rows.")]
Limit = Annotated[int, typer.Option("--limit", min=0, help="Most rows to print; 0 prints all.")]
Language = Annotated[
    str | None, typer.Option("--lang", help="A language code, in place of the lexicon's own.")
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", help="The files' encoding, if it is not Unicode.")
]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Go on without the bad sentences.")]
NearSource = Annotated[
    str | None,
    typer.Option(
        "--source",
        help="The kind of data that near words come from: space, neighbours, wordnet or "
        "counts. It can also be the name of a space. It does not choose a corpus or a list.",
    ),
]
Threshold = Annotated[
    float, typer.Option(help="The likelihood from which a light verb construction is acceptable.")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", help="The address of a Dask scheduler to work on.")
]
PartOfSpeech = Annotated[
    str | None, typer.Option("--pos", "--upos", help="Only noun, verb, adj or adv.")
]
