"""How a low part of the lexicon reaches a higher one. `Lexicon` connects them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from phraseo.model.candidates import Candidate
    from phraseo.model.entry import Entry
    from phraseo.model.lines import Match


class LineFinder(NamedTuple):
    line_named: "Callable[[Entry, str], Match]"


class SpaceListener(NamedTuple):
    built: Callable[[str, str | None], None]
    """Called with the language and the scheduler."""


class GroupingListener(NamedTuple):
    grouped: "Callable[[list[Candidate], str], list[Candidate]]"
    """Puts the variants of one expression together. It is given the language."""
