"""Entries as OntoLex-Lemon, with decomp, synsem, vartrans, lime, FrAC and Phraseo's own terms."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import quote

from phraseo.errors import InputError
from phraseo.exporters.rdf import (
    PREFIXES,
    TRUE,
    Description,
    Statements,
    double,
    integer,
    string,
    text,
)
from phraseo.model.cells import public_mark
from phraseo.model.definitions import language_of
from phraseo.model.entry import Component, Constraint, Credit, Entry, Example, Link, Sense
from phraseo.model.source import INDEXED, Source, cited_corpus

REMEMBERED = 50_000
"""Words and synsets that are known to be described. Past this, a few are described again."""

PARTS_OF_SPEECH = {
    "VERB": "lexinfo:verb",
    "AUX": "lexinfo:auxiliary",
    "NOUN": "lexinfo:noun",
    "PROPN": "lexinfo:properNoun",
    "ADJ": "lexinfo:adjective",
    "ADV": "lexinfo:adverb",
    "ADP": "lexinfo:adposition",
    "DET": "lexinfo:determiner",
    "PRON": "lexinfo:pronoun",
    "NUM": "lexinfo:numeral",
    "PART": "lexinfo:particle",
    "CCONJ": "lexinfo:coordinatingConjunction",
    "SCONJ": "lexinfo:subordinatingConjunction",
    "INTJ": "lexinfo:interjection",
    "PUNCT": "lexinfo:punctuation",
    "SYM": "lexinfo:symbol",
}
ARGUMENTS = {
    "nsubj": "lexinfo:subject",
    "obj": "lexinfo:directObject",
    "iobj": "lexinfo:indirectObject",
    "obl": "lexinfo:adpositionalObject",
    "nmod:poss": "lexinfo:possessiveAdjunct",
    "det:poss": "lexinfo:possessiveAdjunct",
    "ccomp": "lexinfo:clausalArg",
    "xcomp": "lexinfo:clausalArg",
}
LINKS = {
    "variant": "phr:variantOf",
    "synonym": "phr:synonymOf",
    "antonym": "phr:antonymOf",
    "translation": "vartrans:translatableAs",
    "see": "rdfs:seeAlso",
}
_RELATIONS = (
    "vartrans:LexicalRelation",
    "vartrans:LexicoSemanticRelation",
    "vartrans:SenseRelation",
)
"""By the number of a link's ends that are senses."""
ASSOCIATION = {"pmi": "lexinfo:pmi", "log_dice": "lexinfo:logDice"}
SCORES = {
    "lexical_fixedness": "phr:lexicalFixedness",
    "syntactic_fixedness": "phr:syntacticFixedness",
    "fixedness": "phr:fixedness",
    "idiomaticity": "phr:idiomaticity",
}


@dataclass
class CorpusEvidence:
    """What the corpora show of one entry."""

    scores: Mapping[str, float | None] = field(default_factory=dict)
    observations: list[tuple[str, str, int, int]] = field(default_factory=list)
    """Dimension, value, count, and the uses that the count is out of."""
    matches: Sequence[Example] = ()
    family: str = ""


def base_iri(typed: str) -> str:
    """Check the IRI that all others begin with, and end it in a slash."""
    from pyoxigraph import NamedNode

    base = typed.strip()
    base += "" if base.endswith(("/", ":")) else "/"
    try:
        NamedNode(f"{base}entry/1#form")
        if "?" in base or base.partition(":")[0] in PREFIXES:
            raise ValueError(base)
    except ValueError:
        raise InputError(
            f"'{typed}' cannot be the base IRI. Give an absolute IRI with no spaces, '#' or '?', "
            "such as https://example.org/idioms/."
        ) from None
    return base


@lru_cache(maxsize=REMEMBERED)
def _segment(name: str) -> str:
    """Any name as one step of a path. A step of dots alone would climb it."""
    return quote(name if name.strip(".") else f"({name})", safe="")


def entry_iri(base: str, entry_id: str) -> str:
    """All that is said of this entry alone has this IRI, with or without a fragment."""
    return f"{base}entry/{_segment(entry_id)}"


def _sense_name(sense_id: str) -> str:
    return f"sense-{quote(sense_id, safe='')}"


def _licence(licence: str) -> tuple[str, str]:
    if re.fullmatch(r"https?://[a-z0-9.-]+(/[A-Za-z0-9._~/-]*)?", licence):
        return "dct:license", f"<{licence}>"
    return "dct:rights", string(licence)


class OntoLex:
    """Describes entries under one base IRI, and each word, synset and source at its first use."""

    def __init__(
        self, base: str, sources: Sequence[Source], counted: Callable[[str], list[Source]]
    ) -> None:
        """`counted` gives the sources that a language's frequencies come from."""
        self._counted = counted
        self.base = base
        self._sources = {source.name: source for source in sources}
        # An RDF import remembers the sources that its senses name.
        self._terms: dict[str, Sequence[str]] = {}
        for source in sources:
            self._terms |= source.details.get("cited", {})
        self._terms |= {source.name: (source.version, source.licence) for source in sources}
        self._described: set[str] = set()

    def entry(
        self, entry: Entry, evidence: CorpusEvidence | None, ilis: Mapping[str, str]
    ) -> Iterator[Description]:
        """`ilis` gives synsets their ids in the interlingual index."""
        if len(self._described) > REMEMBERED:
            self._described.clear()
        iri, language = entry_iri(self.base, entry.id), entry.language
        form, root = text(entry.form, language), entry.root
        said = [
            ("a", "ontolex:LexicalEntry"),
            ("a", "ontolex:MultiWordExpression"),
            ("rdfs:label", form),
            ("dct:identifier", string(entry.id)),
            ("lime:language", f'"{language}"'),
            ("ontolex:canonicalForm", f"<{iri}#form>"),
            ("phr:status", f"phr:{entry.status}"),
        ]
        if entry.category:
            said.append(("phr:category", f"phr:{entry.category.replace('.', '-')}"))
        if root is not None and entry.components[root].upos in PARTS_OF_SPEECH:
            said.append(("lexinfo:partOfSpeech", PARTS_OF_SPEECH[entry.components[root].upos]))
        said.append(("phr:version", string(public_mark(entry))))
        if entry.flat_reason is not None:
            said.append(("phr:flatReason", string(entry.flat_reason)))
        if entry.bare:
            said.append(("phr:bare", TRUE))
        notes = (("phr:usageNote", entry.usage), ("phr:origin", entry.origin))
        said += [(name, string(note)) for name, note in notes if note]
        parts = [
            (f"<{iri}#form>", [("a", "ontolex:Form"), ("ontolex:writtenRep", form)]),
            *self._components(entry, iri, said),
            *_alternative_labels(entry, iri, said),
            *_constraints(entry.constraints, iri, "", said),
            *self._attestations(entry.examples, f"{iri}#example", language, said),
            *self._links(entry.links, iri, said),
        ]
        for position, sense in enumerate(entry.senses, 1):
            parts += self._sense(sense, position, iri, language, ilis, said)
        said += [("dct:source", self._source(name, parts)) for name in self._uncredited(entry)]
        if evidence and evidence.family:
            said.append(("phr:family", text(evidence.family, language)))
        if evidence:
            parts += self._evidence(entry, evidence, iri, said)
        lexicon = f"<{self.base}lexicon/{language}>"
        about = [("a", "lime:Lexicon"), ("lime:language", f'"{language}"')]
        yield lexicon, [*(about if self._is_new(lexicon) else ()), ("lime:entry", f"<{iri}>")]
        yield f"<{iri}>", said
        yield from parts

    def _uncredited(self, entry: Entry) -> Iterator[str]:
        """The imports that hold the entry and that no sense names, less mere carriers of it."""
        for name in entry.sources:
            source = self._sources.get(name)
            carrier = source and source.kind == "rdf" and (entry.senses or not source.licence)
            if not carrier and all(sense.source != name for sense in entry.senses):
                yield name

    def _is_new(self, term: str) -> bool:
        if term in self._described:
            return False
        self._described.add(term)
        return True

    def _word(self, lemma: str, upos: str, language: str, parts: list[Description]) -> str:
        iri = f"{self.base}word/{language}/{_segment(upos)}/{_segment(lemma)}"
        if self._is_new(iri):
            written = text(lemma, language)
            said = [
                ("a", "ontolex:Word"),
                ("rdfs:label", written),
                ("lime:language", f'"{language}"'),
                ("ontolex:canonicalForm", f"<{iri}#form>"),
            ]
            if upos in PARTS_OF_SPEECH:
                said.append(("lexinfo:partOfSpeech", PARTS_OF_SPEECH[upos]))
            parts.append((f"<{iri}>", said))
            parts.append(
                (f"<{iri}#form>", [("a", "ontolex:Form"), ("ontolex:writtenRep", written)])
            )
        return f"<{iri}>"

    def _components(self, entry: Entry, iri: str, owner: Statements) -> list[Description]:
        parts: list[Description] = []
        frame = [("a", "synsem:SyntacticFrame")]
        for position, part in enumerate(entry.components, 1):
            node = f"<{iri}#component-{position}>"
            owner += (("decomp:constituent", node), (f"rdf:_{position}", node))
            said = [
                ("a", "decomp:Component"),
                ("phr:lemma", text(part.lemma, entry.language)),
                ("phr:upos", string(part.upos)),
                ("phr:relation", string(part.relation)),
            ]
            parts.append((node, said))
            if part.form:
                said.append(("rdfs:label", text(part.form, entry.language)))
            if part.head is not None:
                said.append(("phr:head", f"<{iri}#component-{part.head + 1}>"))
            if part.features:
                said.append(("phr:features", string(part.features)))
            if part.optional:
                said.append(("phr:optional", TRUE))
            for lemma in part.alternatives:
                said.append(("phr:alternative", text(lemma, entry.language)))
            if part.slot:
                filler = f"<{iri}#slot-{position}>"
                parts.append((filler, _argument(part)))
                frame.append(("synsem:synArg", filler))
                if role := ARGUMENTS.get(part.relation):
                    frame.append((role, filler))
            else:
                filler = self._word(part.lemma, part.upos, entry.language, parts)
            said.append(("decomp:correspondsTo", filler))
        if len(frame) > 1:
            owner.append(("synsem:synBehavior", f"<{iri}#frame>"))
            parts.append((f"<{iri}#frame>", frame))
        return parts

    def _sense(
        self,
        sense: Sense,
        position: int,
        entry: str,
        language: str,
        ilis: Mapping[str, str],
        owner: Statements,
    ) -> list[Description]:
        name = _sense_name(sense.id or str(position))
        iri = f"{entry}#{name}"
        owner.append(("ontolex:sense", f"<{iri}>"))
        said = [
            ("a", "ontolex:LexicalSense"),
            ("dct:identifier", string(sense.id)),
            ("phr:position", integer(position)),
        ]
        parts = [(f"<{iri}>", said)]
        if sense.definition:
            said.append(("skos:definition", text(sense.definition, language_of(sense, language))))
        if sense.definition_language:
            said.append(("phr:languageIsStated", TRUE))
        if sense.usage:
            said.append(("phr:usageNote", string(sense.usage)))
        if sense.apart:
            said.append(("phr:keptApart", TRUE))
        for number, label in enumerate(sense.labels, 1):
            said.append(("ontolex:usage", f"<{iri}-label-{number}>"))
            parts.append((f"<{iri}-label-{number}>", [("rdf:value", string(label))]))
        said += [("phr:translatedAs", text(t.text, t.language)) for t in sense.translations]
        synsets = [self._synset(synset, ilis.get(synset), parts) for synset in sense.synsets]
        said += [("ontolex:isLexicalizedSenseOf", synset) for synset in synsets]
        said.append(("ontolex:reference", synsets[0] if synsets else f"<{iri}-meaning>"))
        if not synsets:
            parts.append((f"<{iri}-meaning>", [("a", "skos:Concept")]))
        if sense.category:
            said.append(("phr:category", f"phr:{sense.category.replace('.', '-')}"))
        if sense.frame:
            said.append(("phr:frame", string(sense.frame)))
        said += self._credit(sense.credit, parts)
        for number, credit in enumerate(sense.credits, 1):
            said.append(("phr:credit", f"<{iri}-credit-{number}>"))
            terms = [("phr:position", integer(number)), *self._credit(credit, parts)]
            parts.append((f"<{iri}-credit-{number}>", terms))
        parts += _constraints(sense.constraints, entry, f"{name}-", said)
        parts += self._attestations(sense.examples, f"{iri}-example", language, said)
        return parts

    def _credit(self, credit: Credit, parts: list[Description]) -> Statements:
        said = [("dct:source", self._source(credit.source, parts))] if credit.source else []
        if credit.citation:
            said.append(("dct:bibliographicCitation", string(credit.citation)))
        return [*said, _licence(credit.licence)] if credit.licence else said

    def _attestations(
        self, examples: Sequence[Example], prefix: str, language: str, owner: Statements
    ) -> list[Description]:
        parts: list[Description] = []
        for position, example in enumerate(examples, 1):
            owner.append(("frac:attestation", f"<{prefix}-{position}>"))
            said = [
                ("a", "frac:Attestation"),
                ("phr:position", integer(position)),
                ("frac:quotedText", text(example.text, language)),
                ("frac:observedIn", self._observed_in(example, language, parts)),
                *(("phr:translatedAs", text(t.text, t.language)) for t in example.translations),
            ]
            parts.append((f"<{prefix}-{position}>", said))
            if example.locus:
                said.append(("frac:locus", locus := f"<{prefix}-{position}-locus>"))
                parts.append((locus, [("rdfs:label", string(example.locus))]))
        return parts

    def _observed_in(self, example: Example, language: str, parts: list[Description]) -> str:
        """The corpus that its citation names, or else the lexicon's own stock of examples."""
        if corpus := cited_corpus(example.locus, self._sources.values()):
            return self._source(corpus.name, parts)
        node = f"<{self.base}examples/{language}>"
        if self._is_new(node):
            about = text("Examples that editors and dictionaries wrote or quoted", "en")
            parts.append((node, [("a", "dcmitype:Collection"), ("dct:description", about)]))
        return node

    def _synset(self, synset: str, ili: str | None, parts: list[Description]) -> str:
        node = f"<{self.base}synset/{_segment(synset)}>"
        if self._is_new(node):
            said = [("a", "ontolex:LexicalConcept"), ("phr:synsetId", string(synset))]
            if ili:
                said.append(("skos:exactMatch", f"<{PREFIXES['ili']}{_segment(ili)}>"))
            parts.append((node, said))
        return node

    def _source(self, name: str, parts: list[Description]) -> str:
        node = f"<{self.base}source/{_segment(name)}>"
        if self._is_new(node):
            said = [("a", "dcmitype:Dataset"), ("dct:title", string(name))]
            version, licence = self._terms.get(name, ("", ""))
            if version:
                said.append(("owl:versionInfo", string(version)))
            if licence:
                said.append(_licence(licence))
            parts.append((node, said))
        return node

    def _links(self, links: Sequence[Link], iri: str, owner: Statements) -> Iterator[Description]:
        for position, link in enumerate(links, 1):
            target, node = entry_iri(self.base, link.target), f"<{iri}#link-{position}>"
            if (LINKS[link.kind], f"<{target}>") not in owner:
                owner.append((LINKS[link.kind], f"<{target}>"))
            ends = [
                f"<{entry}#{_sense_name(sense)}>" if sense else f"<{entry}>"
                for entry, sense in ((iri, link.sense), (target, link.target_sense))
            ]
            said = [
                ("a", _RELATIONS[bool(link.sense) + bool(link.target_sense)]),
                ("vartrans:source", ends[0]),
                ("vartrans:target", ends[1]),
                ("vartrans:category", f"phr:{link.kind}"),
                ("phr:position", integer(position)),
            ]
            if link.variant_kind:
                said.append(("phr:variantKind", f"phr:{link.variant_kind}-variant"))
            if link.note:
                said.append(("skos:note", string(link.note)))
            yield node, said

    def _corpus(self, language: str, parts: list[Description]) -> str:
        """The corpora and counts of one language, which frequencies are summed over."""
        iri = f"{self.base}corpus/{language}"
        if self._is_new(iri):
            members = self._counted(language)
            said = [("a", "dcmitype:Collection")]
            said += [("dct:hasPart", self._source(source.name, parts)) for source in members]
            parts.append((f"<{iri}>", said))
            if words := sum(source.sizes.get("words", 0) for source in members):
                said.append(("frac:total", f"<{iri}#total>"))
                total = _frequency(words, f"<{iri}>", "Words in the corpora")
                parts.append((f"<{iri}#total>", total))
        return f"<{iri}>"

    def _searched(
        self,
        entry: Entry,
        scores: Mapping[str, float],
        corpus: str,
        iri: str,
        parts: list[Description],
    ) -> str:
        """A harvested entry is counted in more text than the corpora have."""
        rate = scores.get("per_million")
        words = round(scores["frequency"] * 1e6 / rate) if rate else 0
        counted = [each.sizes for each in self._counted(entry.language)]
        if not any(INDEXED in e for e in counted) or words <= sum(
            e.get("words", 0) for e in counted
        ):
            return corpus
        text, total = f"<{iri}#text>", f"<{iri}#text-total>"
        parts.append(
            (text, [("a", "dcmitype:Collection"), ("dct:hasPart", corpus), ("frac:total", total)])
        )
        parts.append((total, _frequency(words, text, "Words searched for the entry")))
        return text

    def _evidence(
        self, entry: Entry, evidence: CorpusEvidence, iri: str, owner: Statements
    ) -> list[Description]:
        scores = {name: value for name, value in evidence.scores.items() if value is not None}
        parts: list[Description] = []
        counted = "frequency" in scores or scores.get("pair_frequency") or evidence.observations
        corpus = self._corpus(entry.language, parts) if counted else ""
        owner += [(term, double(scores[name])) for name, term in SCORES.items() if name in scores]
        if "frequency" in scores:
            searched = self._searched(entry, scores, corpus, iri, parts)
            said = _frequency(scores["frequency"], searched, "Matches of the entry")
            if "per_million" in scores:
                said.append(("phr:perMillion", double(scores["per_million"])))
            owner.append(("frac:frequency", f"<{iri}#frequency>"))
            parts.append((f"<{iri}#frequency>", said))
        if scores.get("pair_frequency"):
            said = [("a", "frac:Collocation"), ("frac:observedIn", corpus)]
            for part in entry.components:
                if not part.slot and part.upos != "DET":
                    word = self._word(part.lemma, part.upos, entry.language, parts)
                    said += [("rdfs:member", word)]
                    said += [("frac:head", word)] if part.relation == "root" else []
            said += [
                (term, double(scores[name])) for name, term in ASSOCIATION.items() if name in scores
            ]
            said.append(("frac:frequency", f"<{iri}#pair-frequency>"))
            owner.append(("phr:lemmaPair", f"<{iri}#collocation>"))
            pairs = _frequency(scores["pair_frequency"], corpus, "Uses of the lemma pair")
            parts += [(f"<{iri}#collocation>", said), (f"<{iri}#pair-frequency>", pairs)]
        for dimension, value, count, uses in evidence.observations:
            node = f"<{iri}#observed-{_segment(dimension)}-{_segment(value)}>"
            owner.append(("phr:observation", node))
            said = [
                ("a", "phr:Observation"),
                ("phr:dimension", f"phr:{dimension}"),
                ("phr:value", string(value)),
                ("phr:count", integer(count)),
                ("rdf:value", integer(count)),
                ("phr:uses", integer(uses)),
                ("frac:observedIn", corpus),
            ]
            parts.append((node, said))
        for node, said in self._attestations(
            evidence.matches, f"{iri}#match", entry.language, owner
        ):
            parts.append(
                (node, [("a", "phr:CorpusMatch")] * (("a", "frac:Attestation") in said) + said)
            )
        return parts


def _argument(slot: Component) -> Statements:
    said = [("a", "synsem:SyntacticArgument"), ("phr:filler", f"phr:{slot.slot}-filler")]
    return [*said, ("synsem:optional", TRUE)] if slot.optional else said


def _frequency(count: float, corpus: str, description: str) -> Statements:
    return [
        ("a", "frac:Frequency"),
        ("rdf:value", integer(int(count))),
        ("frac:observedIn", corpus),
        ("frac:unit", "lexinfo:tokens"),
        ("dct:description", text(description, "en")),
    ]


def _constraints(
    constraints: Sequence[Constraint], entry: str, prefix: str, owner: Statements
) -> Iterator[Description]:
    for position, constraint in enumerate(constraints, 1):
        node = f"<{entry}#{prefix}constraint-{position}>"
        owner.append(("phr:constraint", node))
        said = [
            ("a", "phr:Constraint"),
            ("phr:dimension", f"phr:{constraint.dimension}"),
            ("phr:value", string(constraint.value)),
            ("phr:strength", f"phr:{constraint.strength}"),
        ]
        if constraint.component is not None:
            said.append(("phr:component", f"<{entry}#component-{constraint.component + 1}>"))
        if constraint.note:
            said.append(("skos:note", string(constraint.note)))
        yield node, said


def _alternative_labels(entry: Entry, iri: str, owner: Statements) -> Iterator[Description]:
    for position, each in enumerate(entry.alternative_labels, 1):
        node = f"<{iri}#alternative-label-{position}>"
        owner.append(("phr:alternativeLabel", node))
        said = [("phr:word", text(each.word, entry.language)), ("rdf:value", string(each.label))]
        yield node, [("phr:position", integer(position)), *said]
