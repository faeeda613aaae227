"""Everything that the lexicon says of one expression."""

from collections.abc import Mapping
from dataclasses import dataclass

from phraseo.model.authored import Authored
from phraseo.model.entry import CATEGORIES, Entry
from phraseo.model.harvest import Harvest
from phraseo.model.lines import Match
from phraseo.model.profile import Observed
from phraseo.model.scores import CanonicalForm, Score, Variant

LITERAL, UNCLEAR, FRAGMENT = "looks literal", "may be literal", "fragment"
OTHER_MEANING = "may have another meaning"
_WARNINGS = {
    LITERAL: "No line looks idiomatic.",
    UNCLEAR: "Phraseo is not sure that these lines are idiomatic.",
    OTHER_MEANING: "Phraseo is not sure that these lines have the entry's meaning.",
    FRAGMENT: "No whole sentence clearly has the expression.",
}


@dataclass(frozen=True)
class Gloss:
    """What the wordnets say of a synset."""

    ili: str | None = None
    definition: str = ""
    language: str = ""
    """The language of the definition."""
    examples: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    """The languages that are known to have no word for it."""


@dataclass(frozen=True)
class Disagreement:
    """The corpus gives an entry's typed words another tree than the entry has."""

    expression: str
    lines: int
    """The lines that have its words in order, with the corpus's tree."""
    typed_lines: int
    """Those that have the entry's tree."""
    counted: bool
    """Whether the lines with the corpus's tree count as its uses."""
    tree: str
    category: str | None
    """The category that goes with the corpus's tree."""
    example: str
    """Part of a line with the corpus's tree."""


@dataclass(frozen=True)
class Article:
    entry: Entry
    """It has no id if the expression is not an entry."""
    score: Score
    uses: str
    """How often it matches, and how much of that people have checked, in words."""
    literal: int | None
    """How many of the uses with no label look literal to the automatic estimate."""
    other_wordings: int
    """Lines that are not counted, because they have another determiner or the like."""
    taken_by: Mapping[str, int]
    """By form, the entries that have many of the lines with its words, because they fit better."""
    disagreement: Disagreement | None
    varies: str
    """How its uses vary, in words."""
    meaning: tuple[str, ...]
    """What the scores mean, or why there are none, in words."""
    levels: Mapping[str, int]
    """The number of lines at each level of matching, or a stricter one."""
    near_misses: int
    canonical_forms: tuple[CanonicalForm, ...]
    findings: tuple[Observed, ...]
    """The constraints that the corpus bears out."""
    variants: tuple[Variant, ...]
    """The confirmed and the likely ones."""
    family: str
    """It and its confirmed variants in one line, each with its frequency; empty with none."""
    examples: tuple[Match, ...]
    doubts: Mapping[str, str]
    """By line id, why an example is doubtful, such as `may be literal` or `fragment`."""
    links: Mapping[str, str]
    """The forms of the entries that it links to, by id."""
    glosses: Mapping[str, str]
    """By sense id, what the wordnets say of the senses that have no definition of their own."""
    variant_entries: Mapping[str, str]
    """The forms of the entries that say that they are its variants, by id."""
    synsets: Mapping[str, Gloss]
    """What the wordnets say of the synsets that its senses name."""
    offers: tuple[str, ...]
    """What sources would change in it, if it were not approved."""
    authored: Authored
    """Its senses as they are shown, its links from both ends, and what it still lacks."""
    harvest: Harvest | None = None
    can_harvest: bool = False
    """Whether an indexed text has sentences that have not been searched for it."""

    @property
    def kind(self) -> str:
        """Its category in plain words: that of the tree that the counted uses have."""
        other = self.disagreement
        category = (other if other and other.counted else self.entry).category
        if category in ("AdjID", "AdvID") and self.entry.components[0].relation == "case":
            return "prepositional idiom"  # most can be used in both ways
        return CATEGORIES.get(category or "", "")

    @property
    def lines_of_others(self) -> str:
        others = ", ".join(f"{count:,} under “{form}”" for form, count in self.taken_by.items())
        return (
            f"More lines have its words, and count for other entries: {others}." if others else ""
        )

    @property
    def doubt_on_tree(self) -> str:
        if not (other := self.disagreement):
            return ""
        verdict = "They count as uses too" if other.counted else "They do not count as uses"
        return (
            f"Lines with the entry's tree: {other.typed_lines:,}. Lines with its words in another "
            f"tree: {other.lines:,}, as in “{other.example}”. {verdict}."
        )

    @property
    def doubt_on_examples(self) -> str:
        """Doubtful examples are given only if there are no others. The best one comes first."""
        return _WARNINGS.get(next(iter(self.doubts.values()), ""), "")
