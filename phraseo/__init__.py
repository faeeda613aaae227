"""A lexicon database and query engine for multiword predicates."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phraseo.errors import PhraseoError as PhraseoError
    from phraseo.lexicon import Lexicon as Lexicon
    from phraseo.model.entry import Entry as Entry
    from phraseo.usage.uses import Use as Use

# Names load on first use, so that `phraseo --help` starts without SQLAlchemy and NumPy.
_HOMES = {
    "Entry": "model.entry",
    "Lexicon": "lexicon",
    "PhraseoError": "errors",
    "Use": "usage.uses",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'phraseo' has no attribute {name!r}")
    return getattr(import_module(f"phraseo.{_HOMES[name]}"), name)
