"""Advice in the words of the interface in use: the command line, Python or the browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

COMMAND_LINE, PYTHON, BROWSER = "command line", "Python", "browser"
current: ContextVar[str] = ContextVar("interface", default=PYTHON)

PYTHON_NAMES = {
    "init": "create",
    "refit": "refit_idiomaticity",
    "account add": "add_account",
    "account change": "change_account",
    "drop-constraint": "drop_constraints",
    "examples-only": "statistics",
    "drop-example": "drop_examples",
    "in-example": "example",
    "lang": "language",
    "lexicon": "folder",
    "remove --source": "remove_source",
    "usage-labels add": "add_usage_label",
    "usage-labels rename": "rename_usage_label",
    "translation": "translations",
    "usage-labels remove": "remove_usage_label",
    "timeout": "seconds",
}
"""The commands and options whose names in Python differ by more than an underscore."""
PLACES = {
    "add": "the button 'New entry'",
    "edit": "the buttons on the entry's page",
    "merge": "'Merge', under 'More' on the entry's page",
    "remove": "'Remove', under 'More' on the entry's page",
    "search": "the search box",
    "find": "the concordance",
    "harvest": "the button 'Harvest' on an entry's page",
    "history": "the page History",
    "undo": "'Undo' on the page History",
    "unfinished": "the page Publish",
    "usage-labels": "the page Usage labels",
    "tag": "shorter parts of it",
    "import text": "the kind 'Plain text'",
    "import rdf": "the kind 'Linked data'",
    **dict.fromkeys(("import", "build", "backup", "info", "remove --source"), "the page Sources"),
}
"""Where the browser has a command, by its name or its first word."""
CONTROLS = {
    "columns": "the choice of columns",
    "dialect": "the menu 'Scheme'",
    "drop-constraint": "its button ×",
    "drop-example": "its button ×",
    "examples-only": "the tick 'only for examples'",
    "lang": "the field 'Language'",
    "offer": "the offer shown there",
    "query": "the field 'Entries to publish'",
    "replace": "the tick 'replace'",
    "sample": "the field 'Words to parse'",
    "sheet": "the ticks beside the sheets",
    "skip-bad": "the tick 'leave out bad sentences'",
    "together": "'Join'",
    "tree": "the field 'Components'",
    **dict.fromkeys(("model", "timeout"), "the help of whoever runs this server"),
}
"""What the browser has for an option, if that is not a field of the same name."""


@contextmanager
def using(interface: str) -> Iterator[None]:
    token = current.set(interface)
    try:
        yield
    finally:
        current.reset(token)


def command(name: str) -> str:
    """
    >>> command("import corpus")
    'Lexicon.import_corpus()'
    """
    wordings = {COMMAND_LINE: f"'phraseo {name}'", PYTHON: f"Lexicon.{python_name(name)}()"}
    place = PLACES.get(name) or PLACES.get(name.split()[0], "the help of whoever runs this server")
    return wordings.get(current.get(), place)


def option(name: str) -> str:
    """
    >>> option("skip-bad")
    "the argument 'skip_bad'"
    """
    wordings = {COMMAND_LINE: f"--{name}", PYTHON: f"the argument '{python_name(name)}'"}
    return wordings.get(current.get(), CONTROLS.get(name, f"the field '{name.capitalize()}'"))


def typed_or_clicked(typed: str, clicked: str) -> str:
    """Advice on what to type, or in the browser other advice."""
    return clicked if current.get() == BROWSER else typed


def installing(advice: str) -> str:
    return typed_or_clicked(advice, "Ask whoever runs this server to install it.")


def python_name(name: str) -> str:
    return PYTHON_NAMES.get(name) or name.replace(" ", "_").replace("-", "_")
