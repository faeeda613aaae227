"""One key for the ways that a word can be typed, and text that stays text."""

import re
import unicodedata
from collections.abc import Iterable

_SPELLINGS = str.maketrans(
    dict.fromkeys("’‘ʼ`´\x92", "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff\x00", "")
    | {"_": " ", "İ": "i"}
)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def key(text: str) -> str:
    """Lower case, composed accents, straight apostrophes and single spaces.

    >>> key("Pull_One’s  Leg")
    "pull one's leg"
    """
    if text.isascii() and text.isalnum():
        return text.lower()
    return (
        " ".join(unicodedata.normalize("NFC", text.translate(_SPELLINGS).lower()).split()) or text
    )


def unstressed(word: str) -> str:
    """Without the acute accent that a verb takes before clitics: *dándole*."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).replace("\u0301", ""))


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "entry", "entries"), counted(2000, "use")
    ('1 entry', '2,000 uses')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def amount(count: int, things: str) -> str:
    """A count of things that are named in the plural.

    >>> amount(1, "new entries"), amount(1, "entries already there"), amount(2, "words")
    ('1 new entry', '1 entry already there', '2 words')
    >>> amount(1, "files that were learned already")
    '1 file that was learned already'
    """
    one = re.sub(
        r"(?<=\w\w)(ies|(?<=ss)es|(?<!s)s)\b", lambda end: "y" * (end[0] == "ies"), things, count=1
    )
    verbs = {"are": "is", "were": "was", "have": "has"}
    one = re.sub(r"(?:(?<=that )|(?<=, or ))(are|were|have)\b", lambda verb: verbs[verb[0]], one)
    return counted(count, one, things)


def some(names: Iterable[str], most: int = 8) -> str:
    listed = list(names)
    more = f", and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def primary(code: str) -> str:
    """A language's code without its region or script.

    >>> primary("en-GB")
    'en'
    """
    return code.partition("-")[0]
