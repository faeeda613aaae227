"""Reading a file of OntoLex-Lemon, and Phraseo's own entries in it, whole."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import unquote

from phraseo.errors import InputError
from phraseo.exporters.ontolex import LINKS, PARTS_OF_SPEECH, SCORES
from phraseo.importers.foreign_ontolex import Foreign, ForeignReader
from phraseo.importers.ontolex_terms import (
    DEFINITION,
    MULTIWORD,
    OntoLexTerms,
    in_language,
    last_step,
)
from phraseo.importers.rdf import Statements, Text, Watched
from phraseo.model.entry import (
    CATEGORIES,
    AlternativeLabel,
    Component,
    Constraint,
    Credit,
    Entry,
    Link,
    Sense,
)
from phraseo.model.text import key

_ENTRY_TYPES = {*MULTIWORD, "ontolex:LexicalEntry", "ontolex:Word"}
_CATEGORIES = {name.replace(".", "-"): name for name in CATEGORIES}
_NOTE = ("skos:note", "skos:editorialNote")
_DERIVED = {
    *("rdf:type", "in lexicon", "lime:language", "phr:version", "phr:position", "vartrans:source"),
    *("synsem:synBehavior", "synsem:optional", "frac:frequency", "phr:lemmaPair"),
    *("phr:observation", "phr:family", "frac:observedIn", *SCORES.values()),
}
"""What an export says besides the entry's own content, and is worked out anew each time."""
_NO_PART = {
    *("lime:Lexicon", "dcmitype:Dataset", "ontolex:Word", "ontolex:LexicalConcept"),
    "phr:CorpusMatch",
}
"""The classes of what an entry points to, and is no part of it."""


@dataclass
class ReadEntries:
    own: list[Entry] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)
    """By id, the `public_mark` of each of the `own` entries."""
    foreign: dict[str, Foreign] = field(default_factory=dict)
    """By IRI. Their senses have ids of the interlingual index for synsets, and IRIs for ids."""
    cited: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The version and licence of each source that the file names."""
    licence: str = ""
    unread: list[str] = field(default_factory=list)
    """Statements about the `own` entries that have no place in an entry."""
    skipped: Counter[str] = field(default_factory=Counter)


def read_ontolex(graph: Statements) -> ReadEntries:
    return _OntoLexReader(graph).read()


def _end(iri: str) -> tuple[str, str]:
    """The ids of the entry and the sense that one of Phraseo's own IRIs names."""
    entry, _, sense = iri.partition("#sense-")
    return last_step(entry), unquote(sense)


class _OntoLexReader:
    def __init__(self, graph: Statements) -> None:
        self.graph, self.terms = graph, OntoLexTerms(graph)
        self.others = ForeignReader(self.terms)
        self.reading = ReadEntries(foreign=self.others.entries, skipped=self.terms.skipped)

    def read(self) -> ReadEntries:
        graph, licences = self.graph, set()
        for node, said in graph.subjects.items():
            types = graph.nodes(node, "rdf:type")
            if "phr:status" in said:
                self.reading.own.append(entry := self._own_and_unread(node))
                self.reading.marks[entry.id] = graph.text(node, "phr:version")
            elif "ontolex:canonicalForm" in said or _ENTRY_TYPES.intersection(types):
                self.others.read(node, types, bool(self.reading.own))
            elif "dcmitype:Dataset" in types and (name := graph.text(node, "dct:title")):
                licences.add(self.terms.licence(node))
                self.reading.cited[name] = (
                    graph.text(node, "owl:versionInfo"),
                    self.terms.licence(node),
                )
            elif "lime:Lexicon" in types:
                licences.add(self.terms.licence(node))
        self.reading.licence = "; ".join(sorted(filter(None, licences)))
        return self.reading

    def _name(self, node: str, predicate: str) -> str:
        """The name of one of Phraseo's terms: `draft` for `phr:draft`."""
        return self.graph.node(node, predicate).removeprefix("phr:")

    def _is(self, node: str, predicate: str) -> bool:
        return self.graph.text(node, predicate) in ("true", "1")

    def _category(self, node: str) -> str | None:
        name = self._name(node, "phr:category")
        return _CATEGORIES.get(name, name) or None

    def _in_order(self, node: str, predicate: str) -> list[str]:
        return sorted(self.graph.nodes(node, predicate), key=self.terms.position)

    def _credit(self, node: str) -> Credit:
        source = self.graph.text(self.graph.node(node, "dct:source"), "dct:title")
        return Credit(
            source, self.graph.text(node, "dct:bibliographicCitation"), self.terms.licence(node)
        )

    def _own_and_unread(self, node: str) -> Entry:
        whole = self.graph
        self.graph = self.terms.graph = watched = Watched(whole)
        entry = self._own(node)
        self.graph = self.terms.graph = whole
        links = {(LINKS.get(link.kind), link.target) for link in entry.links}
        speech = {PARTS_OF_SPEECH.get(part.upos) for part in entry.components}
        for subject, predicate, value in watched.unread():
            derived = (
                predicate in _DERIVED
                or _NO_PART.intersection(whole.nodes(subject, "rdf:type"))
                or (predicate == "lexinfo:partOfSpeech" and value in speech)
                or (isinstance(value, str) and (predicate, last_step(value)) in links)
                or (isinstance(value, str) and (subject, predicate) == (node, "dct:source"))
            )
            if not derived:
                self._leave(entry.form, predicate, value)
        return entry

    def _leave(self, form: str, predicate: str, value: str | Text) -> None:
        if isinstance(value, Text):
            value = f'"{value.value[:60]}"{"@" * bool(value.language)}{value.language}'
        self.reading.unread.append(f"{predicate} {value} of '{form}'")

    def _own_definition(self, sense: str, form: Text) -> Text:
        """A sense has one. Those in the entry's language are joined, and others are left."""
        texts = list(self.terms.wordings(sense, DEFINITION))
        chosen = [text for text in texts if text.language in (form.language, "")] or texts[:1]
        for text in (text for text in texts if text not in chosen):
            self._leave(form.value, "skos:definition", text)
        return Text("; ".join(text.value for text in chosen), chosen[0].language if chosen else "")

    def _own(self, node: str) -> Entry:
        graph, written = self.graph, self.terms.written(node)
        members = self.terms.members(node)
        places = {member: place for place, member in enumerate(members)}
        if not written or places.keys() != set(graph.nodes(node, "decomp:constituent")):
            raise InputError(f"The entry <{node}> lacks its form, or the order of its components.")
        if len({key(text.value) for text in written}) > 1:
            raise InputError(f"The label and the written form of '{written[0].value}' differ.")
        senses = sorted(
            graph.nodes(node, "ontolex:sense"), key=lambda s: self.terms.position(s) or 1e9
        )
        relations = [each for end in (node, *senses) for each in self.terms.relations.get(end, ())]
        relations.sort(key=lambda relation: self.terms.position(relation) or 1e9)
        language = self.terms.language(node, written[0])
        return Entry(
            form=written[0].value,
            language=language,
            components=tuple(self._component(member, places) for member in members),
            category=self._category(node),
            status=self._name(node, "phr:status"),
            senses=tuple(
                self._own_sense(sense, places, Text(written[0].value, language)) for sense in senses
            ),
            constraints=self._constraints(node, places),
            examples=self.terms.examples(node),
            links=tuple(map(self._own_link, relations)),
            usage=graph.text(node, "phr:usageNote"),
            origin=graph.text(node, "phr:origin"),
            alternative_labels=tuple(
                AlternativeLabel(graph.text(each, "phr:word"), graph.text(each, "rdf:value"))
                for each in self._in_order(node, "phr:alternativeLabel")
            ),
            note="\n".join(t.value for each in (node, *senses) for t in graph.texts(each, *_NOTE)),
            flat_reason=next((text.value for text in graph.texts(node, "phr:flatReason")), None),
            bare=self._is(node, "phr:bare"),
            id=graph.text(node, "dct:identifier"),
        )

    def _place(self, node: str, predicate: str, places: dict[str, int]) -> int | None:
        component = self.graph.node(node, predicate)
        if component and component not in places:
            raise InputError(f"<{node}> points to <{component}>, which is no part of its entry.")
        return places.get(component)

    def _component(self, node: str, places: dict[str, int]) -> Component:
        graph = self.graph
        features = graph.text(node, "phr:features")
        if not graph.text(node, "phr:upos") or any(
            "=" not in pair for pair in features.split("|") if pair
        ):
            raise InputError(f"The component <{node}> lacks phr:upos, or has broken features.")
        filler = self._name(graph.node(node, "decomp:correspondsTo"), "phr:filler")
        return Component(
            form=graph.text(node, "rdfs:label"),
            lemma=graph.text(node, "phr:lemma"),
            upos=graph.text(node, "phr:upos"),
            head=self._place(node, "phr:head", places),
            relation=graph.text(node, "phr:relation"),
            features=features,
            alternatives=tuple(text.value for text in graph.texts(node, "phr:alternative")),
            optional=self._is(node, "phr:optional"),
            slot=filler.removesuffix("-filler") or None,
        )

    def _constraints(self, node: str, places: dict[str, int]) -> tuple[Constraint, ...]:
        return tuple(
            Constraint(
                self._name(constraint, "phr:dimension"),
                self.graph.text(constraint, "phr:value"),
                self._name(constraint, "phr:strength"),
                self._place(constraint, "phr:component", places),
                self.graph.text(constraint, "skos:note"),
            )
            for constraint in self.graph.nodes(node, "phr:constraint")
        )

    def _own_sense(self, node: str, places: dict[str, int], form: Text) -> Sense:
        graph = self.graph
        concepts = graph.nodes(node, "ontolex:reference", "ontolex:isLexicalizedSenseOf")
        definition = self._own_definition(node, form)
        sense = Sense(
            definition=definition.value,
            labels=tuple(self.terms.labels(node)),
            examples=self.terms.examples(node),
            synsets=tuple(graph.text(concept, "phr:synsetId") for concept in concepts),
            frame=graph.text(node, "phr:frame"),
            category=self._category(node),
            constraints=self._constraints(node, places),
            id=graph.text(node, "dct:identifier"),
            translations=self.terms.translations(node),
            usage=graph.text(node, "phr:usageNote"),
            credits=tuple(map(self._credit, self._in_order(node, "phr:credit"))),
            apart=self._is(node, "phr:keptApart"),
            **vars(self._credit(node)),
        )
        return in_language(sense, definition, form.language, self._is(node, "phr:languageIsStated"))

    def _own_link(self, relation: str) -> Link:
        target, target_sense = _end(self.graph.node(relation, "vartrans:target"))
        return Link(
            self._name(relation, "vartrans:category"),
            target,
            self._name(relation, "phr:variantKind").removesuffix("-variant") or None,
            self.graph.text(relation, "skos:note"),
            _end(self.graph.node(relation, "vartrans:source"))[1],
            target_sense,
        )
