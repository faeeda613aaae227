"""Commands that build and search vector spaces."""

from typing import Annotated

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands, Printing
from phraseo.commands.output import tell
from phraseo.model.text import amount, key
from phraseo.spaces.settings import SpaceSettings

app = Commands()
build_app = app.group("build", "Build vector spaces from the lexicon's corpora.")


@build_app.command("space")
def build_space(
    call: Call,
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
    report = call.lexicon.build_space(**call.arguments())
    state = "is up to date" if report.unchanged else "is built"
    sizes = ", ".join(amount(count, what) for what, count in report.read.items())
    for line in (f"The space '{report.name}' {state}: {sizes}.", *report.notes):
        tell(line)


@app.command()
def neighbours(
    call: Printing,
    words: Annotated[list[str], typer.Argument(help="Lemmas.")],
    upos: options.PartOfSpeech = None,
    space: Annotated[
        str | None, typer.Option(help="A space or thesaurus; by default, the newest space.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="Most neighbours a word; 0 gives all.")] = 10,
) -> None:
    """List the words that are used most like these."""
    found = call.lexicon.neighbours(**call.arguments("format"))
    answered = {key(row.word) for row in found}
    missing = ", ".join(word for word in words if key(word) not in answered)
    advice = f"No neighbours for: {missing}. Give the lemma, or try another --space."
    call.print(found, empty=advice)
    if found and missing:
        tell(advice)
