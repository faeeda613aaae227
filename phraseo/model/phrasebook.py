"""The words in which a dictionary speaks to its readers: its file in data/phrasebooks."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from phraseo.model.text import primary


@dataclass(frozen=True)
class Phrasebook:
    code: str
    labels: Mapping[str, str]
    """The usage labels that a lexicon starts with, and their meanings."""
    words: Mapping[str, str]
    strengths: Mapping[str, str]
    features: Mapping[str, str]
    """By `DIMENSION=VALUE`. A value that means nothing to a learner has no wording."""


@cache
def phrasebook(code: str) -> Phrasebook:
    """That of a language, or else the English one."""
    code = primary(code)
    file = files("phraseo") / "data" / "phrasebooks" / f"{code}.toml"
    return (
        Phrasebook(code, **tomllib.loads(file.read_text("utf-8")))
        if file.is_file()
        else phrasebook("en")
    )
