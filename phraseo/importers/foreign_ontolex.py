"""What fits of other people's entries in OntoLex-Lemon."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from phraseo.importers.ontolex_terms import (
    MULTIWORD,
    THREE_LETTERS,
    OntoLexTerms,
    in_language,
    last_step,
)
from phraseo.importers.rdf import Text
from phraseo.importers.translations import Translated, with_translations
from phraseo.model.entry import (
    Example,
    Sense,
)
from phraseo.model.text import key

_LINKS = {
    "lexinfo:synonym": "synonym",
    "lexinfo:antonym": "antonym",
    "wn:antonym": "antonym",
    "dbnary:synonym": "synonym",
    "dbnary:antonym": "antonym",
    "lexinfo:translation": "translation",
    "vartrans:translation": "translation",
    "vartrans:translatableAs": "translation",
}
_VERBAL = {
    **dict.fromkeys(("verb", "mainVerb", "lightVerb"), True),
    **dict.fromkeys(("noun", "commonNoun", "adjective", "adjective_satellite", "adverb"), False),
}


@dataclass
class Foreign:
    """An entry of someone else's, whose form has yet to be analysed."""

    form: str
    language: str
    verbal: bool | None
    senses: tuple[Sense, ...]
    examples: tuple[Example, ...]
    links: list[tuple[str, str]]
    """Each kind, with the IRI of its target."""


class ForeignReader:
    def __init__(self, terms: OntoLexTerms) -> None:
        self.terms, self.graph = terms, terms.graph
        self.entries: dict[str, Foreign] = {}

    def read(self, node: str, types: list[str], beside_own: bool) -> None:
        """`beside_own` says that the file has Phraseo's entries, whose words are no entries."""
        graph = self.graph
        written = self.terms.written(node) or self._spelt_out(node)
        if not written:
            self.terms.skipped["entries with no written form"] += 1
            return
        form, language = written[0].value, self.terms.language(node, written[0])
        senses = graph.nodes(node, "ontolex:sense")
        if not set(MULTIWORD).intersection(types) and (" " not in key(form)):
            if senses or "in lexicon" in graph.subjects[node]:
                self.terms.skipped["single words"] += 1
            return
        if beside_own and "ontolex:Word" in types:
            return
        speech = last_step(graph.node(node, "lexinfo:partOfSpeech", "wn:partOfSpeech"))
        if speech == "properNoun":
            self.terms.skipped["proper names"] += 1
            return
        senses.sort(key=self._sense_order)
        concepts = {
            c for sense in senses for c in graph.nodes(sense, "ontolex:isLexicalizedSenseOf")
        }
        meanings = senses + [c for c in graph.nodes(node, "ontolex:evokes") if c not in concepts]
        if not meanings and self.terms.definition(node, language):
            meanings = [node]
        own = [self._sense(meaning, language) for meaning in meanings]
        numbers = [graph.text(meaning, "dbnary:senseNumber") for meaning in meanings]
        self.entries[node] = Foreign(
            form,
            language,
            _VERBAL.get(speech),
            tuple(with_translations(own, numbers, self._translated(node))),
            () if meanings == [node] else self.terms.examples(node),
            [link for holder in (node, *senses) for link in self._links(holder)],
        )

    def _sense_order(self, sense: str) -> list[tuple[int, str]]:
        """By number, so that 2 comes before 2.1, 2a and 10. Senses with none come last."""
        parts = re.findall(r"\d+|[a-z]", self.graph.text(sense, "dbnary:senseNumber"))
        return [(len(part), part) for part in parts] or [(sys.maxsize, "")]

    def _translated(self, node: str) -> Iterator[Translated]:
        graph = self.graph
        for each in graph.nodes(node, "has translation"):
            gloss = graph.node(each, "dbnary:gloss")
            wording = graph.text(each, "dbnary:gloss") or graph.text(gloss, "rdf:value")
            target = last_step(graph.node(each, "dbnary:targetLanguage"))
            for text in graph.texts(each, "dbnary:writtenForm"):
                code = text.language or THREE_LETTERS.get(target, target)
                yield Translated(text.value, code, wording, graph.text(gloss, "dbnary:senseNumber"))

    def _equivalents(self, sense: str) -> Iterator[Translated]:
        """Its translations, but for those that are multiword entries and so become links."""
        yield from self._translated(sense)
        for kind, target in self._links(sense):
            for text in self.terms.written(target)[:1] if kind == "translation" else ():
                if " " not in key(text.value):
                    yield Translated(text.value, self.terms.language(target, text))

    def _spelt_out(self, node: str) -> list[Text]:
        """The form that an entry's components make, in their order."""
        words = [
            self.terms.written(member)
            or self.terms.written(self.graph.node(member, "decomp:correspondsTo"))
            for member in self.terms.members(node)
        ]
        if not words or not all(words):
            return []
        return [Text(" ".join(word[0].value for word in words), words[0][0].language)]

    def _sense(self, node: str, language: str) -> Sense:
        graph = self.graph
        holders = [node, *graph.nodes(node, "ontolex:isLexicalizedSenseOf", "ontolex:reference")]
        same = [
            match
            for holder in holders
            for match in (holder, *graph.nodes(holder, "wn:ili", "skos:exactMatch", "owl:sameAs"))
        ]
        definitions = (self.terms.definition(holder, language) for holder in holders)
        text = next(filter(None, (*definitions, *graph.texts(node, "rdfs:comment"))), Text("", ""))
        sense = Sense(
            definition=text.value,
            labels=tuple(self.terms.labels(node)),
            examples=tuple(
                example for holder in holders for example in self.terms.examples(holder)
            ),
            synsets=tuple(match[4:] for match in same if match.startswith("ili:")),
            citation=graph.text(node, "dct:bibliographicCitation", "dct:source"),
            licence=self.terms.licence(node),
            id="" if node.startswith("_:") else node,
            translations=tuple(each.translation for each in self._equivalents(node)),
        )
        return in_language(sense, text, language)

    def _links(self, node: str) -> Iterator[tuple[str, str]]:
        graph = self.graph
        stated = [
            (kind, target) for name, kind in _LINKS.items() for target in graph.nodes(node, name)
        ]
        for relation in self.terms.relations.get(node, ()):
            kind = _LINKS.get(graph.node(relation, "vartrans:category"))
            if "vartrans:Translation" in graph.nodes(relation, "rdf:type"):
                kind = "translation"
            if kind:
                stated.append((kind, graph.node(relation, "vartrans:target")))
        for kind, target in stated:
            described = graph.nodes(target, "dbnary:describes")  # a page of several word classes
            for each in described or [target]:
                yield kind, self.terms.owners.get(each, each)
