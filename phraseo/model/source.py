"""Imported data, as the lexicon records it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

OWN_SCHEME = "a scheme of its own"
"""The dialect of a learned file whose labels no table maps."""
COUNTED = ("corpus", "counts")
HARVEST = "harvest"
"""Sentences that were parsed from an indexed text. They are a part of that text's corpus."""
INDEXED = "indexed words"
"""Among the sizes of a corpus that is a sample: the words of its text that were not parsed."""
WORDNETS = ("wordnet", "multiwordnet")
"""Wordnets borrow relations from each other, so each of them serves every language."""
SPACES = ("space", "vectors")
EVIDENCE = (*COUNTED, *WORDNETS, *SPACES, "neighbours")
"""The kinds of source that scores rest on."""
ACTIONS = {
    "added": "New",
    "changed": "Changed",
    "removed": "Removed",
    "kept": "Kept, though the file no longer has it",
    "offered": "Offered to the editors, because the entry is approved",
    "conflict": "In conflict, and left as it is in the lexicon",
}
"""The parts of an import's plan, with their headings."""


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    kind: str
    language: str
    checksum: str
    version: str
    licence: str
    imported_at: str
    sizes: dict[str, int]
    """What it holds, such as {"words": 1200, "sentences": 80}."""
    details: dict[str, Any]
    """Whatever its kind needs to read it back. Never an absolute path."""


def cited_corpus(locus: str, sources: Iterable[Source]) -> Source | None:
    """The corpus of a line that was kept as an example. Its citation begins with that name."""
    fitting = (s for s in sources if s.kind == "corpus" and locus.startswith(f"{s.name} "))
    return max(fitting, key=lambda source: len(source.name), default=None)


@dataclass(frozen=True)
class PlannedChange:
    """One thing that an import does to an entry, or leaves undone."""

    action: str
    """One of `ACTIONS`."""
    expression: str
    entry_id: str
    details: tuple[str, ...] = ()


@dataclass
class ImportReport:
    """What an import read and what it skipped, each counted under a plain description."""

    name: str
    kind: str
    read: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unchanged: bool = False
    """The same content was already there, so nothing was done."""
    plan: list[PlannedChange] = field(default_factory=list)
    """What it does to the entries. A dry run gives the same plan."""
    conflicts: list[str] = field(default_factory=list)
    """What it would have overwritten, and did not."""
