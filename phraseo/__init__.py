"""A lexicon database and query engine for multiword predicates."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phraseo.errors import ConflictError as ConflictError
    from phraseo.errors import InputError as InputError
    from phraseo.errors import NotFoundError as NotFoundError
    from phraseo.errors import PhraseoError as PhraseoError
    from phraseo.lexicon import Lexicon as Lexicon
    from phraseo.lexicon.scoring import ScoreSettings as ScoreSettings
    from phraseo.model.article import Article as Article
    from phraseo.model.candidates import Candidate as Candidate
    from phraseo.model.entry import Component as Component
    from phraseo.model.entry import Constraint as Constraint
    from phraseo.model.entry import Entry as Entry
    from phraseo.model.entry import Example as Example
    from phraseo.model.entry import Link as Link
    from phraseo.model.entry import Sense as Sense
    from phraseo.model.lines import Match as Match
    from phraseo.model.lines import Selection as Selection
    from phraseo.model.profile import Profile as Profile
    from phraseo.model.scores import Score as Score
    from phraseo.model.scores import Variant as Variant
    from phraseo.model.source import ImportReport as ImportReport
    from phraseo.model.source import Source as Source
    from phraseo.usage.uses import Use as Use

# Names load on first use, so that `phraseo --help` starts without SQLAlchemy and NumPy.
_HOMES = {
    "Article": "model.article",
    "Candidate": "model.candidates",
    "Component": "model.entry",
    "ConflictError": "errors",
    "Constraint": "model.entry",
    "Entry": "model.entry",
    "Example": "model.entry",
    "ImportReport": "model.source",
    "InputError": "errors",
    "Lexicon": "lexicon",
    "Link": "model.entry",
    "Match": "model.lines",
    "NotFoundError": "errors",
    "PhraseoError": "errors",
    "Profile": "model.profile",
    "Score": "model.scores",
    "ScoreSettings": "lexicon.scoring",
    "Selection": "model.lines",
    "Sense": "model.entry",
    "Source": "model.source",
    "Use": "usage.uses",
    "Variant": "model.scores",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'phraseo' has no attribute {name!r}")
    return getattr(import_module(f"phraseo.{_HOMES[name]}"), name)
