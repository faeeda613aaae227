"""Commands that make a lexicon and look after it."""

from typing import Annotated

import typer

from phraseo.commands.options import lexicon_folder
from phraseo.commands.output import tell

app = typer.Typer()


@app.command()
def init(
    context: typer.Context,
    language: Annotated[str, typer.Option("--lang", help="The lexicon's language.")] = "en",
) -> None:
    """Make an empty lexicon."""
    from phraseo.lexicon import Lexicon

    with Lexicon.create(lexicon_folder(context), language) as lexicon:
        tell(f"Made a lexicon in {lexicon.folder}. Next: 'phraseo import' or 'phraseo add'.")
