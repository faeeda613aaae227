"""What entries in OntoLex-Lemon say in the same way, whoever wrote them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from phraseo.exporters.rdf import PREFIXES
from phraseo.importers.rdf import Statements, Text
from phraseo.importers.translations import Translated
from phraseo.model.definitions import language_of
from phraseo.model.entry import (
    Example,
    Sense,
    Translation,
)
from phraseo.model.validation import LANGUAGE_TAG

MULTIWORD = ("ontolex:MultiWordExpression", "ontolex:MultiwordExpression")
DEFINITION = ("skos:definition", "wn:definition", "wn:gloss", "lexinfo:gloss", "dct:description")
_EXAMPLE = (
    "frac:attestation",
    "skos:example",
    "lexinfo:senseExample",
    "lexinfo:example",
    "lexicog:usageExample",
    "wn:example",
)
_LABEL = ("ontolex:usage", "lexinfo:register", "lexinfo:domain", "lexinfo:dating")
_WORDING = ("rdf:value", "frac:quotedText", "frac:quotation", "rdfs:label", "skos:prefLabel")
_LICENCE = ("dct:license", "cc:license", "dct:rights")
THREE_LETTERS = {"eng": "en", "ita": "it", "deu": "de", "ger": "de"}


def _in_full(node: str) -> str:
    prefix, _, local = node.partition(":")
    return PREFIXES[prefix] + local if prefix in PREFIXES else node


def last_step(node: str) -> str:
    return unquote(node[max(map(node.rfind, "#/:")) + 1 :])


def in_language(sense: Sense, definition: Text, language: str, stated: bool = False) -> Sense:
    """With the definition's language tag, where that says more than its words do."""
    code = THREE_LETTERS.get(definition.language.lower(), definition.language.lower())
    if LANGUAGE_TAG.fullmatch(code) and (stated or code != language_of(sense, language)):
        return replace(sense, definition_language=code)
    return sense


class OntoLexTerms:
    def __init__(self, graph: Statements) -> None:
        self.graph, self.skipped = graph, Counter[str]()
        self.owners = {
            sense: subject
            for subject, said in graph.subjects.items()
            for sense in said.get("ontolex:sense", ())
        }
        self.relations: dict[str, list[str]] = defaultdict(list)
        for subject in graph.subjects:
            for source in graph.nodes(subject, "vartrans:source"):
                self.relations[source].append(subject)

    def licence(self, node: str) -> str:
        named = self.graph.node(node, *_LICENCE)
        return self.graph.text(node, *_LICENCE) or ("" if named[:2] == "_:" else _in_full(named))

    def position(self, node: str | Text) -> int:
        position = self.graph.text(node, "phr:position") if isinstance(node, str) else ""
        return int(position) if position.isdecimal() and len(position) < 10 else 0

    def members(self, node: str) -> list[str]:
        members: list[str] = []
        while member := self.graph.node(node, f"rdf:_{len(members) + 1}"):
            members.append(member)
        return members

    def written(self, node: str) -> list[Text]:
        forms = self.graph.nodes(node, "ontolex:canonicalForm", "ontolex:lexicalForm")
        written = [text for form in forms for text in self.graph.texts(form, "ontolex:writtenRep")]
        return [
            text for text in written + self.graph.texts(node, "rdfs:label") if text.value.strip()
        ]

    def language(self, node: str, written: Text) -> str:
        holders = [node, *self.graph.nodes(node, "in lexicon")]
        stated = [
            value.value if isinstance(value, Text) else last_step(value)
            for holder in holders
            for value in self.graph.objects(holder, "lime:language", "dct:language")
        ]
        code = (written.language or next(iter(stated), "")).lower()
        return THREE_LETTERS.get(code, code)

    def wordings(self, node: str, predicates: tuple[str, ...]) -> Iterator[Text]:
        """Literals, whether they stand there or on a node of their own."""
        for value in self.graph.objects(node, *predicates):
            yield from [value] if isinstance(value, Text) else self.graph.texts(value, *_WORDING)

    def definition(self, node: str, language: str) -> Text | None:
        texts = [text for text in self.wordings(node, DEFINITION) if text.value]
        return next(iter([text for text in texts if text.language == language] or texts), None)

    def translations(self, node: str) -> tuple[Translation, ...]:
        texts = self.graph.texts(node, "phr:translatedAs")
        return tuple(Translated(*text).translation for text in texts)

    def labels(self, sense: str) -> Iterator[str]:
        for value in self.graph.objects(sense, *_LABEL):
            if isinstance(value, Text):
                yield value.value
            elif label := self.graph.text(value, *_WORDING):
                yield label
            elif not value.startswith("_:"):
                yield last_step(value).removesuffix("Register")

    def examples(self, node: str) -> tuple[Example, ...]:
        graph, examples = self.graph, []
        for value in sorted(graph.objects(node, *_EXAMPLE), key=self.position):
            if isinstance(value, Text):
                examples.append(Example(value.value))
            elif "phr:CorpusMatch" in graph.nodes(value, "rdf:type"):
                self.skipped["corpus sentences that no editor chose"] += 1
            else:
                locus = graph.node(value, "frac:locus")
                where = graph.text(locus, "rdfs:label") or ("" if locus[:2] == "_:" else locus)
                where = where or graph.text(value, "dct:bibliographicCitation", "dct:source")
                examples.append(
                    Example(graph.text(value, *_WORDING), where, self.translations(value))
                )
        return tuple(examples)
