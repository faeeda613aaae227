import gzip
import io
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import RDF, SH
from sample_entries import ENTRIES, fill

from phraseo import Lexicon, PhraseoError
from phraseo.exporters.rdf import PREFIXES
from phraseo.model.entry import Component, Constraint, Entry, Example, Link, Sense

OWN_SYNTAXES = {"turtle": "ttl", "ntriples": "nt", "jsonld": "jsonld"}
SYNTAXES = OWN_SYNTAXES | {"rdfxml": "rdf", "n3": "n3", "trig": "trig"}
RDFLIB_NAMES = {"jsonld": "json-ld", "rdfxml": "xml"}
SHAPES = "http://www.w3.org/ns/lemon/ontolex-shapes#"
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
HEADER += "@prefix : <https://example.org/> .\n"
XML = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [{}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:o="http://www.w3.org/ns/lemon/ontolex#">
<o:MultiWordExpression rdf:about="&a;1"><o:canonicalForm><o:Form>
<o:writtenRep xml:lang="de">über Bord werfen</o:writtenRep></o:Form></o:canonicalForm>
</o:MultiWordExpression></rdf:RDF>"""


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rdf")
    with Lexicon.create(folder / "lexicon") as lexicon:
        yield fill(lexicon, folder)


def exported(lexicon, syntax="turtle", **options):
    stream = io.BytesIO()
    lexicon.export_rdf(stream, syntax, **options)
    return stream.getvalue()


def in_oxigraph(data, syntax="turtle"):
    return set(pyoxigraph.parse(data, pyoxigraph.RdfFormat.from_extension(SYNTAXES[syntax])))


def in_rdflib(data, syntax="turtle"):
    return rdflib.Graph().parse(data=data, format=RDFLIB_NAMES.get(syntax, syntax))


def authored(lexicon):
    return [replace(entry, revision=0, sources=(), note="") for entry in lexicon.entries()]


def written(folder, text, name="theirs.ttl"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_every_syntax_says_the_same_to_two_parsers(filled, syntax):
    data, turtle = exported(filled, syntax, attestations=1), exported(filled, attestations=1)
    assert data == exported(filled, syntax, attestations=1)
    if syntax != "rdfxml":  # rdflib respells numbers: 1e+06 as 1000000.0
        assert in_oxigraph(data, syntax) == in_oxigraph(turtle)
    assert set(in_rdflib(data, syntax)) == set(in_rdflib(turtle))
    assert len(in_rdflib(data, syntax)) == len(in_oxigraph(turtle))


@pytest.mark.parametrize(
    "choices",
    [{}, {"query": "verb:take", "attestations": 1}, {"include_rejected": True}, {"query": "zzz"}],
)
def test_an_rdflib_graph_has_the_triples_of_an_export(filled, choices):
    assert set(filled.to_rdflib(**choices)) == set(in_rdflib(exported(filled, **choices)))


def test_an_rdflib_graph_knows_the_prefixes_and_keeps_its_base_to_itself(filled):
    graph = filled.to_rdflib("noun:walk", base="https://example.org/mine")
    ((entry, form),) = graph.query("SELECT ?e ?form { ?e phr:status ?any ; rdfs:label ?form }")
    assert entry.startswith("https://example.org/mine/entry/") and str(form) == "take a walk"
    assert {prefix: str(iri) for prefix, iri in graph.namespaces()} == PREFIXES
    assert b"example.org/mine" not in exported(filled)


def test_rdf_xml_is_the_same_in_every_process(filled):
    command = [sys.executable, "-m", "phraseo", "-L", filled.folder, "export", "rdfxml"]
    other = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert other.stdout == exported(filled, "rdfxml")


def test_what_stays_out_by_default(filled):
    assert b"vanity" not in exported(filled)
    assert b"vanity" not in exported(filled, query="verb:give")
    assert b"vanity" in exported(filled, include_rejected=True)
    assert "vanity" not in filled.entry_rdf("take a stroll")
    assert b"They take a walk" not in exported(filled)
    assert b"They take a walk" in exported(filled, attestations=1)


def test_a_search_limits_an_export(cli, filled, tmp_path):
    done = cli("export", "jsonld", "--query", "verb:take", "-o", tmp_path / "a", on=filled.folder)
    assert "Exported 2 entries" in done.err
    before = (tmp_path / "a").read_bytes()
    cli("export", "jsonld", "--query", "verb:", "-o", tmp_path / "a", on=filled.folder, fails=True)
    assert (tmp_path / "a").read_bytes() == before
    assert b"bucket" not in before


def test_the_base_is_remembered_and_iris_survive_an_edit(cli, lexicon):
    entry = lexicon.add("pull one's leg")
    iri = f"<https://example.org/idioms/entry/{entry.id}> a"
    assert iri in cli("export", "turtle", "--base", "https://example.org/idioms").out
    lexicon.edit(entry.id, form="pull someone's leg")
    assert iri in cli("export", "turtle").out
    for base in ("idioms", "https://example.org/a b", "https://example.org/a#", "rdf:a"):
        assert "base IRI" in cli("export", "turtle", "--base", base, fails=True).err
    assert lexicon.export_rdf(io.BytesIO()).base == "https://example.org/idioms/"


def test_one_entry_is_a_document_of_its_own(filled):
    one = in_oxigraph(filled.entry_rdf("take a walk", "jsonld"), "jsonld")
    assert one == in_oxigraph(exported(filled, query="noun:walk"))


def used_terms(graph, prefix):
    return {term for triple in graph for term in triple if term.startswith(PREFIXES[prefix])}


def test_the_ontology_defines_our_terms(cli, filled):
    graph = in_rdflib(exported(filled, include_rejected=True, attestations=1))
    assert used_terms(graph, "phr") <= set(in_rdflib(cli("export", "ontology").out).subjects())


def test_the_standards_define_the_others(filled, shared):
    graph = in_rdflib(exported(filled, include_rejected=True))
    for prefix in ("ontolex", "decomp", "synsem", "vartrans", "lime", "lexinfo"):
        defined = set(rdflib.Graph().parse(shared / "standards" / f"{prefix}.ttl").subjects())
        undefined = {term.fragment for term in used_terms(graph, prefix) - defined}
        assert undefined == ({"pmi", "logDice", "tokens"} if prefix == "lexinfo" else set())


def test_every_shape_of_entry_meets_the_shacl_shapes(filled, shared):
    import pyshacl

    shapes = rdflib.Graph().parse(shared / "standards" / "ontolex-shapes.ttl")
    # It runs a query for each node, to note at level Info every term that is not lemon's.
    shapes.remove((rdflib.URIRef(f"{SHAPES}UnrecognizedTripleShape"), None, None))
    data = exported(filled, query="NOT frequency>7", attestations=1)
    report = pyshacl.validate(in_rdflib(data), shacl_graph=shapes, advanced=True)[1]
    faults = {
        report.value(result, SH.focusNode).fragment
        for result in report.subjects(RDF.type, SH.ValidationResult)
        if report.value(result, SH.resultSeverity) != SH.Info
    }
    assert faults == {"MultiWordExpression"}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_an_export_comes_back_whole(make_lexicon, tmp_path, syntax):
    first, second = fill(make_lexicon()), make_lexicon("de")
    path = tmp_path / f"all.{SYNTAXES[syntax]}"
    first.export_rdf(path, syntax, include_rejected=True)
    assert second.import_rdf(path).read["new entries"] == len(ENTRIES)
    assert authored(second) == authored(first)
    assert exported(second, syntax, include_rejected=True) == path.read_bytes()
    assert second.import_rdf(path).unchanged
    first.import_rdf(path)
    assert authored(first) == authored(second)
    second.remove_source("all")
    assert authored(second) == []


def test_senses_keep_their_sources_and_unchosen_sentences_stay_out(make_lexicon, filled, tmp_path):
    first, second = make_lexicon(), make_lexicon()
    theirs = f'{HEADER} :a a ontolex:LexicalEntry; rdfs:label "give in"; skos:definition "Yield." .'
    first.import_rdf(written(tmp_path, theirs), licence="CC BY 4.0", version="2")
    second.import_rdf(written(tmp_path, exported(first).decode(), "ours.ttl"))
    assert exported(second) == exported(first)
    assert second.search("source:theirs").total == 1
    second.import_rdf(written(tmp_path, exported(filled, attestations=2).decode(), "more.ttl"))
    assert second.entry("take a walk").examples == (Example("We took a walk."),)


AWKWARD = [
    '"',
    "\\",
    "\n",
    "\t",
    "'''",
    '"^^xsd:int',
    '"@en',
    "\u2028",
    "\x85",
    "\x7f",
    "😀",
    "%2F",
]
AWKWARD += [
    "<script>",
    "=1",
    "..",
    "/",
    "#",
    " ",
    "e\u0301",
    "\\u0041",
    "http://a.b/c",
    "rdf:x",
    "א",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=2), max_size=4).map("".join)
several = st.lists(texts, max_size=3).map(tuple)
examples = st.lists(st.builds(Example, texts, texts), max_size=2).map(tuple)
stated = st.builds(
    lambda place, note: (Constraint("number", "plural", "rare", place, note),),
    st.sampled_from([None, 1]),
    texts,
)
senses = st.builds(Sense, texts, several, examples, several, *[texts] * 4, constraints=stated)


@settings(max_examples=10)
@given(texts, several, st.lists(senses, max_size=3), examples, stated, texts)
def test_awkward_text_survives(tmp_path_factory, word, others, senses, examples, stated, note):
    folder = tmp_path_factory.mktemp("awkward")
    parts = (
        Component("say", "say", "VERB", None, "root"),
        Component(word, word, "NOUN", 0, "obj", alternatives=tuple(dict.fromkeys(others))),
    )
    entry = Entry(
        f"say x{word}", "en", parts, "VID", "draft", (*senses,), stated, examples, (), note
    )
    with Lexicon.create(folder / "first") as first:
        target = first.save(ENTRIES[0])
        first.save(replace(entry, links=(Link("variant", target.id, "error", note),)))
        assert set(first.to_rdflib()) == set(in_rdflib(exported(first)))
        in_xml = in_rdflib(exported(first, "rdfxml"), "rdfxml")
        assert set(in_xml) == set(first.to_rdflib()) or "\ufffd" in in_xml.serialize(format="nt")
        for syntax, suffix in OWN_SYNTAXES.items():
            path = folder / f"all.{suffix}"
            first.export_rdf(path, syntax)
            assert len(in_rdflib(path.read_bytes(), syntax)) == len(in_oxigraph(exported(first)))
            with Lexicon.create(folder / syntax) as second:
                second.import_rdf(path)
                assert authored(second) == authored(first)
                assert exported(second, syntax) == path.read_bytes()


THEIRS = """
:lexicon a lime:Lexicon; lime:language "it"; dct:license <https://example.org/free>; lime:entry :c .
:a a ontolex:MultiwordExpression; ontolex:canonicalForm [ ontolex:writtenRep "buy the farm"@en ];
   ontolex:sense [ ontolex:isLexicalizedSenseOf :dying; lexinfo:register lexinfo:slangRegister;
                   skos:example "He bought the farm."; vartrans:translation :c1 ] .
:dying skos:definition "morire"@it, [ rdf:value "to die"@en ]; skos:exactMatch ili:i1 .
:b a ontolex:MultiWordExpression; rdf:_1 [ decomp:correspondsTo :give ]; rdf:_2 [ rdfs:label "in" ];
   lexinfo:synonym :give .
:give a ontolex:Word; rdfs:label "give"@en; ontolex:sense [] .
:c ontolex:canonicalForm [ ontolex:writtenRep "tirare le cuoia" ] .
:c1 ontolex:isSenseOf :c; skos:definition "Morire." .
:d a ontolex:MultiWordExpression .
"""


def test_other_peoples_ontolex(cli, lexicon, tmp_path):
    path = tmp_path / "theirs.ttl.gz"
    path.write_bytes(gzip.compress((HEADER + THEIRS).replace("\n", "\r\n").encode("utf-8-sig")))
    report = cli("import", "rdf", path).err
    assert "1 single word" in report
    assert "1 entry with no written form" in report
    farm, _, cuoia = lexicon.entries()
    assert [(entry.form, entry.language) for entry in lexicon.entries()] == [
        ("buy the farm", "en"),
        ("give in", "en"),
        ("tirare le cuoia", "it"),
    ]
    (sense,) = farm.senses
    assert (sense.definition, sense.labels, sense.synsets) == ("to die", ("slang",), ("i1",))
    assert (sense.source, sense.licence) == ("theirs", "https://example.org/free")
    assert sense.examples == (Example("He bought the farm."),)
    assert farm.links == (Link("translation", cuoia.id),)
    assert farm.components[farm.root].lemma == "buy"
    assert cuoia.senses[0].definition == "Morire."


def test_rdf_xml_with_a_namespace_entity(lexicon, tmp_path):
    lexicon.import_rdf(written(tmp_path, XML.format('<!ENTITY a "https://example.org/">'), "a.rdf"))
    assert lexicon.entry("über Bord werfen", "de").language == "de"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ttl", "<a> <b> <c> .\n<a> <b> .\n", "line 2: this is not valid Turtle"),
        ("a.ttl", "", "no multiword OntoLex entry"),
        ("a.txt", "", "does not tell its syntax"),
        ("a.rdf", "<a>\n<b></a>", "line 2: this is not well-formed XML"),
        ("a.rdf", XML.format('<!ENTITY b "x"><!ENTITY a "&b;&b;">'), "external, nested or long"),
        ("a.rdf", "<a>" * 200, "nests more than 100"),
        ("a.rdf", XML.format('<!-- <!ENTITY a "&b;&b;"> -->'), "external, nested or long"),
        ("a.jsonld", '{"a":' * 200 + "1" + "}" * 200, "nests more than 100"),
        ("a.jsonld", "{\n,", "line 2: this is not valid JSON"),
        ("a.nt", "<<(" * 1001, "1,000 triple terms"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_changes_nothing(cli, lexicon, tmp_path, name, text, cause):
    assert cause in cli("import", "rdf", written(tmp_path, text, name), fails=True).err
    assert lexicon.sources() == []


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("phr:draft", "phr:drat", "in the entry 'bite the dust': Unknown status"),
        ("rdf:_2", "rdf:_9", "order of its components"),
        ("phr:head <", "phr:head <x", "no part of its entry"),
    ],
)
def test_a_spoilt_export_is_refused(lexicon, filled, tmp_path, right, wrong, cause):
    with pytest.raises(PhraseoError, match=cause):
        lexicon.import_rdf(written(tmp_path, exported(filled).decode().replace(right, wrong)))
    assert authored(lexicon) == []


def test_an_import_follows_no_address(lexicon, tmp_path, server):
    with pytest.raises(PhraseoError, match="never fetched"):
        lexicon.import_rdf(written(tmp_path, f'{{"@context": "{server.url}"}}', "a.jsonld"))
    for address in (server.url, written(tmp_path, "private", "own.txt").as_uri()):
        with pytest.raises(PhraseoError, match="external"):
            lexicon.import_rdf(
                written(tmp_path, XML.format(f'<!ENTITY a SYSTEM "{address}">'), "a.rdf")
            )
    lexicon.import_rdf(written(tmp_path, f"{HEADER}{THEIRS}:o owl:imports <{server.url}> ."))
    assert server.asked == []


MANUAL = (Path(__file__).parents[1] / "docs" / "topics" / "linked-data.md").read_text("utf-8")
QUERIES = re.findall(r"```sparql\n(.*?)```", MANUAL, re.DOTALL)
FIRST_ROWS = [
    [f"{PREFIXES['phr']}VID", 5],
    ["spill", "root"],
    ["kick the bucket"],
    ["take a walk", 40, pytest.approx(0.202, abs=0.001)],
]
MORE_QUERIES = [
    (
        'SELECT ?form { ?entry rdfs:label ?form ; decomp:constituent [ phr:lemma "take"@en ; '
        'phr:upos "VERB" ] } ORDER BY ?form ',
        ["take a stroll"],
    ),
    (
        "SELECT ?form ?filler { ?entry rdfs:label ?form ; "
        "synsem:synBehavior/synsem:synArg/phr:filler ?filler } ORDER BY ?form ",
        ["keep/lose one's cool", f"{PREFIXES['phr']}self-filler"],
    ),
    (
        "SELECT ?form ?licence { ?entry rdfs:label ?form ; ontolex:sense ?sense . ?sense "
        'skos:definition ?definition FILTER CONTAINS(?definition, "secret") OPTIONAL { ?sense '
        "dct:license|dct:rights ?licence } } ",
        ["spill the beans", "https://creativecommons.org/licenses/by/4.0/"],
    ),
    (
        "SELECT ?form ?ili { ?entry rdfs:label ?form ; "
        "ontolex:sense/ontolex:isLexicalizedSenseOf/skos:exactMatch ?ili } ORDER BY ?ili ",
        ["kick the bucket", f"{PREFIXES['ili']}i1"],
    ),
    (
        "SELECT ?variant ?of ?kind { ?link vartrans:category phr:variant ; "
        "vartrans:source/rdfs:label ?variant ; vartrans:target/rdfs:label ?of . OPTIONAL { "
        "?link phr:variantKind ?kind } } ",
        ["take a stroll", "take a walk", f"{PREFIXES['phr']}usual-variant"],
    ),
    (
        "SELECT ?form ?count ?uses { ?entry rdfs:label ?form ; phr:observation [ phr:value "
        '"passive" ; phr:count ?count ; phr:uses ?uses ] FILTER (?count > 0) } ',
        ["spill the beans", 2, 6],
    ),
]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        *zip(QUERIES, FIRST_ROWS, strict=True),
        *MORE_QUERIES,
    ],
    ids=range(1, 11),
)
def test_the_queries_in_the_manual_and_others(filled, query, first):
    assert list(filled.sparql(query).rows[0].values()) == first


def test_sparql_sees_the_current_lexicon(cli, lexicon, tmp_path):
    query = written(tmp_path, "ASK { ?entry phr:status phr:draft }", "drafts.rq")
    assert cli("sparql", query, "--format", "json").json == [{"answer": False}]
    lexicon.add("give in")
    assert cli("sparql", query, "--format", "json").json == [{"answer": True}]
    some = cli("sparql", "CONSTRUCT WHERE { ?s ?p ?o }", "--limit", 2, "--format", "tsv")
    assert some.out.splitlines()[0] == "subject\tpredicate\tobject"
    assert "cut after 2 rows" in some.err


@pytest.mark.parametrize("format", ["json", "xml", "csv", "tsv"])
def test_sparql_writes_the_standard_result_formats(cli, filled, format):
    query = "SELECT ?form ?none { ?entry phr:status ?any ; rdfs:label ?form } ORDER BY ?form"
    out = cli("sparql", query, "--format", f"sparql-{format}", on=filled.folder).out
    read = rdflib.query.Result.parse(io.BytesIO(out.encode()), format=format)
    assert [str(row.form) for row in read] == [row["form"] for row in filled.sparql(query).rows]
    assert "true" in filled.sparql("ASK {}").document(format).decode()


@pytest.mark.parametrize("syntax", ["turtle", "ntriples", "jsonld", "rdfxml"])
def test_sparql_writes_a_constructed_graph(cli, filled, syntax):
    query = "CONSTRUCT WHERE { ?s rdfs:label ?o }"
    out = cli("sparql", query, "--format", syntax, on=filled.folder).out
    assert set(in_rdflib(out, syntax)) == set(filled.to_rdflib().query(query).graph)


def test_sparql_refuses_a_format_that_cannot_hold_the_result(cli, lexicon):
    assert "sparql-xml" in cli("sparql", "ASK {}", "--format", "rdfxml", fails=True).err
    numbered = "CONSTRUCT { <urn:a> <https://example.org/1> 2 } {}"
    assert "rdfxml" in cli("sparql", numbered, "--format", "sparql-xml", fails=True).err
    assert "Use Turtle" in cli("sparql", numbered, "--format", "rdfxml", fails=True).err
    with pytest.raises(PhraseoError, match="Choose from: json"):
        lexicon.sparql("ASK {}").document("turtle")
    nested = lexicon.sparql("SELECT (TRIPLE(<urn:a>, <urn:b>, 1) AS ?triple) {}")
    assert b"<triple>" in nested.document("xml")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE"),
        ("ASK { ?s ?p ?o.sErViCe SILENT<URL>{ ?s ?p ?o } }", "SERVICE"),
        ("PREFIX : <URL> ASK { \\u0053ERVICE:x { ?s ?p ?o } }", "SERVICE"),
        ("LOAD <URL>", "only reads"),
        ("DELETE WHERE { ?s ?p ?o }", "only reads"),
        ("SELECT * {\n?s ?p }", "line 2"),
        ("SELECT * { ?s nobody:p ?o }", "prefix is not declared"),
        pytest.param("ASK " + "{" * 90_000, "nests too deeply", id="deep"),
    ],
)
def test_sparql_refuses(filled, server, query, cause):
    with pytest.raises(PhraseoError, match=cause):
        filled.sparql(query.replace("URL", server.url))
    assert server.asked == []


def test_sparql_fetches_no_graph_and_allows_the_word_service(filled, server):
    query = (
        f'SELECT * FROM <{server.url}> {{ BIND("lip service" AS ?service) OPTIONAL {{?s ?p ?o}} }}'
    )
    assert filled.sparql(query).rows == [
        {"service": "lip service", "s": None, "p": None, "o": None}
    ]
    assert server.asked == []


def test_an_endless_query_is_stopped(filled):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    with pytest.raises(PhraseoError, match="stopped after"):
        filled.sparql(endless, seconds=0.5)
