"""The `phraseo` command: wiring only."""

import gc
import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from phraseo import progress
from phraseo.commands import groups
from phraseo.commands.output import tell
from phraseo.errors import PhraseoError

COMMAND_MODULES = (
    "care",
    "editing",
    "articles",
    "variants",
    "scoring",
    "concordance",
    "variation",
    "discovery",
    "search",
    "graph",
    "corpora",
    "wordnets",
    "spaces",
    "evaluation",
    "dictionaries",
    "linked_data",
    "tagging",
    "usage",
    "annotation",
    "serving",
    "demo",
)

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for module in COMMAND_MODULES:
    app.add_typer(import_module(f"phraseo.commands.{module}").app)
app.add_typer(groups.import_app, name="import")
app.add_typer(groups.export_app, name="export")
app.add_typer(groups.build_app, name="build")
app.add_typer(groups.evaluate_app, name="evaluate")


@app.callback()
def choose_lexicon(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Option("-L", "--lexicon", envvar="PHRASEO_LEXICON", help="The lexicon's folder."),
    ] = Path(),
) -> None:
    """A lexicon of idioms, light verb constructions and particle verbs, with corpus evidence."""
    context.obj = folder


def run(arguments: list[str] | None = None) -> None:
    """Run one command, and turn a user's mistake into a message and an exit code."""
    try:
        app(arguments, prog_name="phraseo")
    except PhraseoError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        tell(f"Error: {error.filename or 'the system says'}: {error.strerror or error}.")
        sys.exit(1)


def main() -> None:
    gc.set_threshold(200_000, 20, 50)  # the default spends a fifth of start-up on collections
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    progress.shown.set(True)
    try:
        run()
    finally:
        gc.freeze()  # spares the collector a last walk over every loaded module
