"""An entry as the matcher sees it: words to find, and the edges to test between them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from phraseo.corpus.roles import NOUNS, TAG, bits
from phraseo.model.shapes import (
    NOUN_TAGS,
)

ANY_ROLE = (1 << 31) - 1
REACH = 100
OPEN_REACH = 9


class Need:
    """A node's conditions besides its word and its edge. They are plain integer bits, for speed."""

    CONTENT = 1
    ESSENTIAL = 2
    """The word must be present even at the loosest level."""
    POSSESSOR = 4
    OWNER = 8
    """The noun needs a possessor or a prepositional phrase: *the leg of a friend*."""
    REFLEXIVE = 16
    NO_PARTICLE = 32
    """The verb must have no particle that the entry lacks."""
    THROUGH_SLOT = 64
    """The word is the preposition of an open slot, so it depends on whatever fills the slot."""
    REATTACHED = 128
    """The prepositional phrase may depend on the verb or on its object, since parsers do both."""
    FREE_ORDER = 256
    NOUN = 512
    """The word must be a noun, so *start a walk* is not found in *start walking*."""
    VERB = 1024
    """The word must be a verb, so *call for* is not found in *a call for help*."""
    AS_TYPED = 2048
    """In a match by order alone, only a determiner or a pronoun may come before it."""
    FORM = 1 << 12
    """The word must have the typed form."""
    SPELT = 1 << 21
    """With another form, the wording is not as typed."""
    FOLLOWS = 1 << 13
    """The word must come after its head: *break even* is not in *even broke*."""
    NEGATED = 1 << 14
    OBJECT = 1 << 15
    """The verb was typed with an open slot for an object."""
    BESIDE = 1 << 16
    """As typed, nothing but an adverb stands between the word and the one before it."""
    COMMON = 1 << 17
    """As typed, the word is no name."""
    CLOSES = 1 << 18
    """The word ends a phrase: *on the house* is not in *on the house plants*."""
    COMPLETE = 1 << 19
    """The word takes no complement: *in the air* is not in *in the air of the room*."""
    ENDS = 1 << 22
    """The word ends a clause: *what can I say* is not in *what can I say to her*."""
    OPENS = 1 << 23
    """The word opens a clause: the order *get lost* is not in *they get lost*."""
    NO_INFINITIVE = 1 << 29
    """A causative's clitics are its infinitive's: *farcela* is not in *ce la fa vedere*."""
    BARE = 1 << 24
    """The word heads no clause of its own: *get laid* is not in *get in before it is laid*."""
    NO_PREPOSITION = 1 << 25
    """The noun was typed with none: *look the other way* is not in *look for other ways*."""
    MODIFIABLE = 1 << 20
    """Though the words must be as typed, an adjective or an adverb may come before this one."""


@dataclass(frozen=True)
class TemplateNode:
    component: int
    lemma: str
    lemmas: frozenset[str]
    """The lemmas that match. If there are none, any word with one of `tags` matches."""
    inflected: frozenset[str] = frozenset()
    """Its forms, which a tagger may have taken for lemmas. They match only at the loose levels."""
    parent: int = -1
    roles: int = ANY_ROLE
    needs: int = 0
    gap: int = 0
    """The most words between it and the node before it, in a match by order alone."""
    tags: int = ANY_ROLE
    determiner: int = -1
    number: int = -1
    form: str = ""
    article: int = -1
    """The kind of the article that is typed just before it."""
    borrowed: frozenset[str] = frozenset()
    """Those of `lemmas` that are other words, and match only in the typed form. A tagger may give
    *fallen* to *gefallen*, and *fallen lassen* is still not *gefallen lassen*."""


@dataclass(frozen=True)
class Template:
    nodes: tuple[TemplateNode, ...]
    head: int
    dependent: int
    noun: int
    """The nodes that the dimensions of variation are read from."""
    flat: bool = False
    by_order: bool = False
    """Whether its words in order count as a use, whatever the parser made of them."""
    as_worded: bool = False
    """Whether nothing else counts: it is a formula, or has no verb."""
    free: bool = False
    """Whether its words count with any determiner and number, however common those are."""
    defined: bool = True
    """Whether a sense is claimed for this very wording."""
    light: bool = False

    @property
    def words(self) -> list[str]:
        """A lemma for each of the entry's words, though a hyphenated one may have several nodes."""
        return list({node.component: node.lemma for node in self.nodes}.values())

    def node_of(self, component: int | None) -> int | None:
        places = (i for i, node in enumerate(self.nodes) if node.component == component)
        return max(places, default=None)

    def loosened(self, forms_of: Callable[[str], Iterable[str]]) -> "Template":
        nodes = (replace(node, inflected=frozenset(forms_of(node.lemma))) for node in self.nodes)
        return replace(self, nodes=tuple(nodes))

    def opened(self, index: int, upos: str) -> "Template":
        """A copy in which one node matches any word of this tag. Many entries share such a copy."""
        tags = NOUNS if upos in NOUN_TAGS else bits(TAG[upos])
        node = replace(self.nodes[index], lemma="", lemmas=frozenset(), tags=tags, form="")
        node = replace(node, needs=node.needs & ~Need.FORM, borrowed=frozenset())
        nodes = (*self.nodes[:index], node, *self.nodes[index + 1 :])
        return replace(self, nodes=tuple(replace(each, component=-1) for each in nodes))
