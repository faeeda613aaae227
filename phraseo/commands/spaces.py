"""Commands that build, import and search vector spaces."""

from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands import options
from phraseo.commands.groups import build_app, import_app
from phraseo.commands.options import Format, open_lexicon
from phraseo.commands.output import print_report, print_rows, tell
from phraseo.spaces.settings import SpaceSettings

app = typer.Typer()


@build_app.command("space")
def build_space(
    context: typer.Context,
    kind: Annotated[str, typer.Option(help="The contexts: window or dependency.")] = "window",
    name: Annotated[str | None, typer.Option(help="A name; by default, the kind.")] = None,
    dimensions: Annotated[int, typer.Option(help="Most dimensions.")] = SpaceSettings.dimensions,
    window: Annotated[int, typer.Option(help="Content words each side.")] = SpaceSettings.window,
    contexts: Annotated[int, typer.Option(help="Most contexts.")] = SpaceSettings.contexts,
    min_frequency: Annotated[
        int | None, typer.Option(help="Leave out rarer words; by default, scaled to the corpus.")
    ] = None,
    scheduler: options.Scheduler = None,
    language: options.Language = None,
) -> None:
    """Build a vector space from the corpora, or rebuild it after they changed."""
    report = open_lexicon(context).build_space(
        kind,
        name=name,
        language=language,
        dimensions=dimensions,
        window=window,
        contexts=contexts,
        min_frequency=min_frequency,
        scheduler=scheduler,
    )
    state = "is up to date" if report.unchanged else "is built"
    sizes = ", ".join(f"{count:,} {what}" for what, count in report.read.items())
    for line in (f"The space '{report.name}' {state}: {sizes}.", *report.notes):
        tell(line)


@import_app.command("vectors")
def import_vectors(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A file of word vectors.")],
    name: options.SourceName = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    version: options.SourceVersion = "",
    licence: options.Licence = "",
    replace: options.Replace = False,
) -> None:
    """Load word2vec text or binary, GloVe, or fastText .vec."""
    report = open_lexicon(context).import_vectors(
        path,
        name=name,
        language=language,
        encoding=encoding,
        version=version,
        licence=licence,
        replace=replace,
    )
    print_report(report)


@import_app.command("neighbours")
def import_neighbours(
    context: typer.Context,
    paths: options.Paths,
    name: options.SourceName = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    version: options.SourceVersion = "",
    licence: options.Licence = "",
    replace: options.Replace = False,
) -> None:
    """Load a table (word, neighbour, similarity, upos), or Lin's thesaurus."""
    report = open_lexicon(context).import_neighbours(
        paths,
        name=name,
        language=language,
        encoding=encoding,
        version=version,
        licence=licence,
        replace=replace,
    )
    print_report(report)


@app.command()
def neighbours(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help="Lemmas.")],
    upos: options.PartOfSpeech = None,
    space: Annotated[
        str | None, typer.Option(help="A space or thesaurus; by default, the newest space.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="Most neighbours a word; 0 gives all.")] = 10,
    language: options.Language = None,
    format: options.FormatOption = Format.table,
) -> None:
    """List the words that are used most like these."""
    from phraseo.model.text import key

    found = open_lexicon(context).neighbours(
        words, upos=upos, limit=limit, space=space, language=language
    )
    answered = {key(row.word) for row in found}
    missing = ", ".join(word for word in words if key(word) not in answered)
    advice = f"No neighbours for: {missing}. Give the lemma, or try another --space."
    print_rows(found, format, empty=advice)
    if found and missing:
        tell(advice)
