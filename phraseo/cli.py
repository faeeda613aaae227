"""The `phraseo` command: wiring only."""

import gc
import io
import os
import re
import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from phraseo import interface, progress
from phraseo.commands.output import tell
from phraseo.commands.overview import CommandsByTask
from phraseo.errors import InputError, PhraseoError

COMMAND_MODULES = (
    "maintenance",
    "editing",
    "finishing",
    "articles",
    "variants",
    "scoring",
    "concordance",
    "variation",
    "discovery",
    "search",
    "graph",
    "imports",
    "exports",
    "spaces",
    "evaluation",
    "sparql",
    "tagging",
    "usage",
    "annotation",
    "serving",
    "demo",
)
QUICK_COMMANDS = {
    "show": "articles",
    "find": "concordance",
    "variants": "variants",
    "score": "scoring",
    "profile": "variation",
    "search": "search",
}
"""These are typed all day, so they start with their own module alone."""


def application(modules: Iterable[str] = COMMAND_MODULES) -> typer.Typer:
    app = typer.Typer(
        cls=CommandsByTask,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
        epilog="New here? 'phraseo demo' builds a lexicon to try these on.",
    )
    app.callback()(choose_lexicon)
    for module in modules:
        app.add_typer(import_module(f"phraseo.commands.{module}").app)
    return app


def _modules_for(arguments: list[str]) -> Iterable[str]:
    named = arguments[2:3] if arguments[:1] in (["-L"], ["--lexicon"]) else arguments[:1]
    return [QUICK_COMMANDS[name] for name in named if name in QUICK_COMMANDS] or COMMAND_MODULES


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"phraseo {version('phraseo')}")
        raise typer.Exit


def choose_lexicon(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Option("-L", "--lexicon", envvar="PHRASEO_LEXICON", help="The lexicon's folder."),
    ] = Path(),
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print Phraseo's version.")
    ] = False,
) -> None:
    """A lexicon of idioms, light verb constructions and particle verbs, with corpus evidence."""
    context.obj = folder


def run(arguments: list[str] | None = None) -> None:
    """Run one command, and turn a user's mistake into a message and an exit code."""
    given = sys.argv[1:] if arguments is None else arguments
    try:
        for argument in given:
            if re.search("[\ud800-\udfff]", argument) and not os.path.lexists(argument):
                raise InputError(f"{argument!a} holds bytes that are not text. Type it in UTF-8.")
        try:
            with interface.using(interface.COMMAND_LINE):
                application(_modules_for(given))(arguments, prog_name="phraseo")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` has
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except PhraseoError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        tell(f"Error: {error.filename or 'the system says'}: {error.strerror or error}.")
        sys.exit(1)


def main() -> None:
    gc.set_threshold(200_000, 20, 50)  # the default spends a fifth of start-up on collections
    # Polars' allocator would keep a pool for each thread, and hand back each shard's memory just
    # before the next one needs it.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,dirty_decay_ms:3000")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    progress.shown.set(True)
    try:
        run()
    finally:
        gc.freeze()  # spares the collector a last walk over every loaded module
