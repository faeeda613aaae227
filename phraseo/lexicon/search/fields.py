"""What each field of a search means, in SQL."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import isfinite

from sqlalchemy import (
    ColumnElement,
    Double,
    Select,
    Table,
    and_,
    cast,
    false,
    func,
    literal,
    or_,
    select,
    true,
)

from phraseo.errors import InputError, one_of, suggestion
from phraseo.lexicon.search.index import WORDED, Spellings, begins, spaced, term
from phraseo.lexicon.search.vocabulary import SearchVocabulary
from phraseo.model.dimensions import DIMENSIONS, SHORTHANDS, dimension_value
from phraseo.model.entry import CATEGORIES, LINK_KINDS, SLOTS, STATUSES
from phraseo.model.query import AllOf, AnyOf, Condition, Not, Query, QueryError, Value
from phraseo.model.search_words import search_words
from phraseo.model.text import key
from phraseo.schema.scores import SCORE_COLUMNS, observations, scores
from phraseo.schema.search import search_definitions, search_entries, search_terms

Test = ColumnElement[bool]
MAX_CONDITIONS = 60

COMPONENTS = {
    "verb": ("VERB", "AUX"),
    "noun": ("NOUN", "PROPN"),
    "adjective": ("ADJ",),
    "adj": ("ADJ",),
    "adverb": ("ADV",),
    "adv": ("ADV",),
    "preposition": ("ADP",),
    "particle": ("particle",),
    "pronoun": ("PRON",),
    "word": ("word",),
}
NUMBERS = ("frequency", "pair_frequency", *SCORE_COLUMNS)
PARTS = (
    "definition",
    "synset",
    "example",
    "constraint",
    "note",
    "comment",
    "usage",
    "origin",
    "offer",
    "slot",
    "flat",
    *LINK_KINDS,
)
STRENGTHS = {
    "always": "required",
    "usually": "usual",
    "sometimes": "allowed",
    "rarely": "rare",
    "never": "forbidden",
}
LAYERS = ("stated", "observed")
SYNONYMS = {"lang": "language", "lemma": "word", "prep": "preposition", "def": "definition"}
_PLAIN = (*WORDED, "category", "status", "language", "source", "label", "synset")
FIELDS = (*COMPONENTS, *_PLAIN, "means", "slot", "has", *NUMBERS, *SHORTHANDS, *DIMENSIONS)
_COMPARISONS = {
    ":": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_index = search_entries.c


@dataclass
class Compiler:
    """Turns one query into a test on the rows of `search_entries`."""

    text: str
    spellings: Callable[[str], Spellings]
    vocabulary: SearchVocabulary
    probing: bool = False
    """Look each row up, in place of listing a term's entries: faster when few rows are tried."""
    lists: list[Select[int]] = field(default_factory=list)
    """Lists of entries, each of which holds every match."""
    walks: dict[Condition, Test] = field(default_factory=dict)
    """The conditions that took a walk through the wordnets, for a second compilation."""
    scores: list[str] = field(default_factory=list)
    """The scores that the query names."""
    needs_corpus: bool = False
    needs_wordnet: bool = False
    words: list[Spellings] = field(default_factory=list)
    """The spellings of each plain word that is asked for, to rank by."""
    under: set[tuple[str, str, str]] = field(default_factory=set)
    """The language, tag and lemma of the words that `under()` stands for."""
    conditions: int = 0

    def compile(self, query: Query, negated: bool = False) -> Test:
        match query:
            case Not(part):
                return ~self._optional([part], not negated)[0]
            case AllOf(parts):
                ranges = [p for p in parts if isinstance(p, Condition) and _field(p) in NUMBERS]
                others = (self.compile(part, negated) for part in parts if part not in ranges)
                return and_(true(), *others, *([self._scored(ranges)] if ranges else []))
            case AnyOf(parts):
                return or_(*self._optional(parts, negated))
        return self._scored([query]) if _field(query) in NUMBERS else self._test(query, negated)

    def _scored(self, ranges: list[Condition]) -> Test:
        """Ranges that must all hold are tried on a row of scores at once."""
        return self._with_row(scores, and_(*(self._test(each, False) for each in ranges)))

    def _test(self, query: Condition, negated: bool) -> Test:
        name = _field(query)
        self._check_field(name, query)
        if query in self.walks:
            return self.walks[query]
        try:
            test = self._condition(name, query, negated)
        except InputError as error:
            raise QueryError(self.text, query.value.position, str(error)) from None
        if query.value.under or name == "means":
            self.walks[query] = test
        return test

    def by_probing(self, query: Query) -> Test:
        again = Compiler(self.text, self.spellings, self.vocabulary, probing=True, walks=self.walks)
        return again.compile(query)

    def _optional(self, parts: Iterable[Query], negated: bool) -> list[Test]:
        required = len(self.lists)
        tests = [self.compile(part, negated) for part in parts]
        del self.lists[required:]
        return tests

    def _check_field(self, name: str, condition: Condition) -> None:
        layer, _, feature = name.partition(".")
        feature, known = (
            (feature, [*SHORTHANDS, *DIMENSIONS]) if layer in LAYERS else (name, FIELDS)
        )
        feature = feature.partition("=")[0]
        if name and feature not in known:
            hint = (
                suggestion(feature, known) or "The page on search in the manual lists the fields."
            )
            raise QueryError(self.text, condition.position, f"Unknown field '{name}'. {hint}")

    def _count(self, conditions: int) -> None:
        self.conditions += conditions
        if self.conditions > MAX_CONDITIONS:
            raise InputError(f"A query may have {MAX_CONDITIONS} words and conditions.")

    def _condition(self, name: str, condition: Condition, negated: bool) -> Test:
        self._count(1)
        value, typed = condition.value, condition.value.text
        if value.under and name != "means" and name not in COMPONENTS:
            raise InputError("under() goes with means: or a component, as in noun:under(animal).")
        if name in NUMBERS:
            self.needs_corpus = True
            self.scores.append(name)
            bound = literal(_number(typed), Double)
            within: Test = _COMPARISONS[condition.operator](scores.c[name], bound)
            return within
        if _is_constraint(name, condition):
            return self._constraint(name, condition)
        if condition.operator != ":":
            raise InputError(f"'{name}' is not a number. Write {name}:VALUE.")
        if name in ("", *WORDED):
            return self._words((name,) if name else WORDED, value, negated)
        if name in COMPONENTS:
            return self._component(COMPONENTS[name], value)
        if name == "means":
            return self._meaning(value)
        if name == "status":
            return _index.status == one_of(typed, STATUSES, "status")
        if name == "language":
            code = typed.lower().replace("_", "-")
            return (_index.language == code) | begins(_index.language, f"{code}-")
        if name == "category":
            family = [each for each in CATEGORIES if each.partition(".")[0] == typed.upper()]
            chosen = family or [one_of(typed, CATEGORIES, "category")]
            return func.coalesce(_index.category, "").in_(chosen) | self._any(name, chosen)
        if name == "source":
            return self._any(
                name, [one_of(key(typed), map(key, self.vocabulary.sources()), "source")]
            )
        if name in ("has", "slot"):
            return self._any(name, [one_of(typed, PARTS if name == "has" else SLOTS, "value")])
        return self._any(name, [typed if name == "synset" else key(typed)])

    def _having(self, wanted: Test, required: bool = False) -> Test:
        listed = select(search_terms.c.number).where(wanted)
        if required:
            self.lists.append(listed)
        return _index.number.in_(listed)

    def _terms(self, terms: list[str], required: bool = False) -> Test:
        wanted = search_terms.c.term.in_(terms)
        if self.probing:
            return select(1).where(wanted, search_terms.c.number == _index.number).exists()
        return self._having(wanted, required)

    def _any(self, name: str, values: Iterable[str]) -> Test:
        return self._terms([term(name, value) for value in values])

    def _beginning(self, names: Iterable[str], start: str) -> Test:
        return self._having(
            or_(*(begins(search_terms.c.term, term(n, start)) for n in names)), required=True
        )

    def _among(self, names: Iterable[str], values: list[str]) -> Test:
        """Like `_any`, for more values than a statement may bind."""
        terms = self.vocabulary.as_column([term(name, each) for name in names for each in values])
        return self._having(search_terms.c.term.in_(terms))

    def _words(self, names: tuple[str, ...], value: Value, negated: bool) -> Test:
        words = search_words(value.text)
        if not words:
            return true() if value.text == "*" else false()
        self._count(len(words) - 1)
        tests = []
        if value.quoted:
            phrase = spaced(words)
            defined = select(1).where(
                search_definitions.c.number == _index.number,
                search_definitions.c.words.contains(phrase),
            )
            holds = {True: _index.words.contains(phrase), False: defined.exists()}
            tests.append(or_(*(holds[each] for each in {name == "form" for name in names})))
        elif value.text.endswith("*"):
            tests.append(self._beginning(names, words.pop()))
        exact = negated or value.quoted
        spelt = [Spellings([word], [word]) if exact else self.spellings(word) for word in words]
        self.words += [] if negated else spelt
        found = []
        for each in spelt:
            places = dict.fromkeys(names, each.anywhere) | {"form": each.in_forms}
            terms = [term(name, word) for name in names for word in places[name]]
            found.append(self._terms(terms, required=True))
        return and_(*found, *tests)

    def _component(self, tags: tuple[str, ...], value: Value) -> Test:
        if value.under:
            below = self.vocabulary.lemmas(value.text, tags[0] if tags[0].isupper() else None)
            self.under |= {(c, tag, lemma) for c in below for tag in tags for lemma in below[c]}
            found = ((_index.language == code) & self._among(tags, below[code]) for code in below)
            return or_(false(), *found)
        if value.text.endswith("*") and not value.quoted:
            return self._beginning(tags, key(value.text[:-1]))
        return self._terms([term(tag, key(value.text)) for tag in tags], required=True)

    def _meaning(self, value: Value) -> Test:
        self.needs_wordnet = True
        linked = self._among(["synset"], self.vocabulary.synsets(value.text, value.under))
        return linked | self._any("gloss", [" ".join(search_words(value.text))])

    def _constraint(self, name: str, condition: Condition) -> Test:
        layer, _, feature = name.rpartition(".")
        typed = condition.value.text.lower()
        if condition.operator != ":":
            if layer == "stated":
                raise InputError("Only what is observed has a share. Write stated.passive:never.")
            share = _number(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
            ratio = cast(observations.c["count"], Double) / func.nullif(observations.c.uses, 0)
            test = _COMPARISONS[condition.operator](ratio, share)
            return self._observed(*dimension_value(feature), test)
        if feature in DIMENSIONS and feature not in SHORTHANDS:
            dimension, value = dimension_value(f"{feature}={typed}")
            strengths = ["required", "usual"]
        else:
            dimension, value = dimension_value(feature)
            word = one_of(typed, [*STRENGTHS, *STRENGTHS.values()], "strength")
            strengths = [STRENGTHS.get(word, word)]
        tests = []
        if layer != "observed":
            tests.append(self._any("stated", [f"{dimension}={value}:{s}" for s in strengths]))
        if layer == "observed" or (not layer and typed not in ("required", "forbidden")):
            tests.append(self._observed(dimension, value, or_(*map(_borne_out, strengths))))
        return or_(*tests)

    def _observed(self, dimension: str, value: str, test: Test) -> Test:
        self.needs_corpus = True
        about = (observations.c.dimension == dimension) & (observations.c.value == value)
        return self._with_row(observations, about & test)

    def _with_row(self, table: Table, test: Test) -> Test:
        if self.probing:
            probe = select(1).where(table.c.entry_id == _index.id, test)
            return probe.correlate_except(table).exists()
        # By number, as all lists are: SQLite would try every pair of a listed id and number.
        other = search_entries.alias().c
        listed = select(other.number).where(other.id == table.c.entry_id, test)
        return _index.number.in_(listed.correlate(None))


def _field(condition: Condition) -> str:
    name = SYNONYMS.get(condition.field, condition.field)
    return name.replace("-", "_") if name.replace("-", "_") in NUMBERS else name


def _is_constraint(name: str, condition: Condition) -> bool:
    """`adjective`, `adverb` and `particle` also name components: the value tells which is meant."""
    if name in COMPONENTS and name in DIMENSIONS:
        value = condition.value
        words = (*STRENGTHS, *STRENGTHS.values()) if name in SHORTHANDS else DIMENSIONS[name].values
        return condition.operator != ":" or (value.text.lower() in words and not value.quoted)
    return name in SHORTHANDS or name in DIMENSIONS or "." in name or "=" in name


def _borne_out(strength: str) -> Test:
    """Never and always are said only of counts that are large enough to judge."""
    count, judged = observations.c["count"], observations.c.strength
    if strength in ("required", "forbidden"):
        return judged.is_not(None) & (
            count == (observations.c.uses if strength == "required" else 0)
        )
    return judged == strength


def _number(typed: str) -> float:
    try:
        if isfinite(number := float(typed)):
            return number
    except ValueError:
        pass
    raise InputError(f"'{typed}' is not a number. Write one such as 5 or 0.8.")
