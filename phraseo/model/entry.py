"""An entry: a small dependency tree with senses, constraints and links."""

from dataclasses import dataclass, field

CATEGORIES = {
    "VID": "verbal idiom",
    "LVC.full": "light verb construction",
    "LVC.cause": "causative light verb construction",
    "VPC.full": "particle verb",
    "VPC.semi": "partly literal particle verb",
    "IRV": "reflexive verb",
    "MVC": "multi-verb construction",
    "IAV": "prepositional verb",
    "NID": "nominal idiom",
    "AdjID": "adjectival idiom",
    "AdvID": "adverbial idiom",
    "AdpID": "complex preposition",
    "ConjID": "complex conjunction",
    "DetID": "complex determiner",
    "PronID": "complex pronoun",
    "IntjID": "interjection",
    "adjective-noun": "adjective and noun",
    "collocation": "collocation",
}
"""PARSEME's categories and two more, each with its name in plain words."""
PHRASAL = ("NID", "AdjID", "AdvID", "AdpID", "ConjID", "DetID", "PronID", "IntjID")
"""The categories whose head is no verb."""
STATUSES = ("candidate", "draft", "approved", "rejected")
STRENGTHS = ("required", "usual", "allowed", "rare", "forbidden")
SLOTS = ("any", "person", "thing", "clause", "self")
LINK_KINDS = ("variant", "synonym", "antonym", "translation", "see")
VARIANT_KINDS = ("usual", "regional", "wordplay", "error", "truncation")


@dataclass(frozen=True)
class Component:
    """One syntactic word of an entry, in the terms of Universal Dependencies.

    A contraction is two components: *alla* is `a` with the form "alla", then `il` with no form.
    """

    form: str
    lemma: str
    """A key, as `text.key` makes it."""
    upos: str
    head: int | None = None
    """The index of its head; None for the root, and for every word of a flat entry."""
    relation: str = "dep"
    features: str = ""
    """As in CoNLL-U: `Number=Plur`, `Definite=Def`, `Reflex=Yes`, `Polarity=Neg`."""
    alternatives: tuple[str, ...] = ()
    """Other lemmas that can stand here: `lose` in *keep/lose one's cool*."""
    optional: bool = False
    slot: str | None = None
    """What fills an open slot, from `SLOTS`. `self` is bound to the subject, as *one's* is."""

    def feature(self, name: str) -> str | None:
        _, found, rest = f"|{self.features}".partition(f"|{name}=")
        return rest.partition("|")[0] if found else None


@dataclass(frozen=True)
class Constraint:
    """What an editor states about one value of one dimension: the passive is forbidden."""

    dimension: str
    value: str
    strength: str
    component: int | None = None
    """The component that it is about; None for the one that the dimension usually concerns."""
    note: str = ""

    @property
    def feature(self) -> tuple[str, str, int | None]:
        """What it is about. An entry or a sense has one constraint for each."""
        return self.dimension, self.value, self.component


@dataclass(frozen=True)
class Translation:
    text: str
    language: str


@dataclass(frozen=True)
class Example:
    text: str
    locus: str = ""
    """Where it is from, such as a corpus and a sentence id."""
    translations: tuple[Translation, ...] = ()


@dataclass(frozen=True)
class Credit:
    """Where a sense is from, and on which terms."""

    source: str = ""
    citation: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Comment:
    """For editors only. It is never published."""

    text: str
    author: str


@dataclass(frozen=True)
class AlternativeLabel:
    """A usage label on one of the words that can stand in a place: *ceiling* is US."""

    word: str
    """Its lemma."""
    label: str


@dataclass(frozen=True)
class Sense:
    definition: str = ""
    labels: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    synsets: tuple[str, ...] = ()
    """Synset ids, which stay meaningful when the wordnet is removed and imported again."""
    source: str = ""
    """The name of the import that brought it; empty for an editor's own."""
    citation: str = ""
    licence: str = ""
    frame: str = ""
    category: str | None = None
    constraints: tuple[Constraint, ...] = ()
    id: str = ""
    """It lasts through edits, merges and new versions of the source."""
    translations: tuple[Translation, ...] = ()
    definition_language: str = ""
    """As it was stated. `definitions.language_of` also answers where it was not."""
    usage: str = ""
    """A note for readers."""
    credits: tuple[Credit, ...] = ()
    """Those of the senses that were merged into this one."""
    apart: bool = False
    """Whether it is shown by itself, even if another source seems to give the same sense."""

    @property
    def credit(self) -> Credit:
        return Credit(self.source, self.citation, self.licence)


@dataclass(frozen=True)
class Link:
    """A link to another entry. A `variant` link says that this entry is a variant of that one."""

    kind: str
    target: str
    variant_kind: str | None = None
    note: str = ""
    sense: str = ""
    """The id of the sense that it leaves from, if it is not about the whole entry."""
    target_sense: str = ""
    """The id of the sense that it arrives at. While either is gone, its whole entry is meant."""

    @property
    def full_kind(self) -> str:
        return f"{self.kind}:{self.variant_kind}" if self.variant_kind else self.kind


@dataclass(frozen=True)
class Entry:
    """An entry, or an analysed expression that is not one yet, which has no `id`."""

    form: str
    language: str
    components: tuple[Component, ...]
    category: str | None = None
    status: str = "draft"
    senses: tuple[Sense, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    examples: tuple[Example, ...] = ()
    links: tuple[Link, ...] = ()
    note: str = ""
    """For editors only. It is never published."""
    flat_reason: str | None = None
    """Why it has no tree, if it has none."""
    bare: bool = False
    """Whether it is a bare lemma pair (`break ice`), which says nothing of determiner or number."""
    id: str = ""
    revision: int = 0
    sources: tuple[str, ...] = field(default=(), compare=False)
    """The names of the imports that list it. The lexicon fills this in."""
    offers: tuple[str, ...] = field(default=(), compare=False)
    """The sources whose changes wait for an editor, because the entry is approved."""
    usage: str = ""
    """A note for readers on how the expression is used."""
    origin: str = ""
    """A note for readers on where it comes from."""
    comments: tuple[Comment, ...] = ()
    alternative_labels: tuple[AlternativeLabel, ...] = ()

    @property
    def choices(self) -> list[str]:
        """The lemmas of the components that have alternatives, and those alternatives."""
        varying = (part for part in self.components if part.alternatives)
        return [lemma for part in varying for lemma in (part.lemma, *part.alternatives)]

    @property
    def labels(self) -> list[str]:
        """The usage labels of its senses and alternatives, each once."""
        own = (label for sense in self.senses for label in sense.labels)
        return [*dict.fromkeys((*own, *(each.label for each in self.alternative_labels)))]

    def sense_number(self, sense_id: str) -> int | None:
        """Counted from 1."""
        return next((n for n, sense in enumerate(self.senses, 1) if sense.id == sense_id), None)

    @property
    def root(self) -> int | None:
        """The index of the head word; None for a flat entry."""
        roots = (i for i, part in enumerate(self.components) if part.relation == "root")
        return next(roots, None)

    def dependents(self, head: int) -> list[int]:
        return [i for i, part in enumerate(self.components) if part.head == head]


Expression = str | Entry
"""Any wording of an expression, an entry's id, or an `Entry`."""
