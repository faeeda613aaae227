"""Finishing an article: its senses, examples, links, notes and labels, and their round trips."""

import csv
import json
from dataclasses import replace

import pytest
import rdflib
from fastapi.testclient import TestClient
from full_articles import BEANS, HEBREW, ROOF, fill
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from lxml import etree
from treebank import active, passive, write
from workbench_sample import parsed, text_of

from phraseo import (
    AlternativeLabel,
    Comment,
    Credit,
    Entry,
    Example,
    InputError,
    NotFoundError,
    Sense,
    Translation,
)
from phraseo.model.cells import entry_cells, sense_cells, with_entry_cells, with_sense_cells
from phraseo.model.validation import checked
from phraseo.web.app import create_app


@pytest.fixture
def full(lexicon, tmp_path):
    return fill(lexicon, tmp_path)


@pytest.fixture
def corpus(lexicon, tmp_path):
    sentences = [
        active("spill", "bean", plural=True, subject="We"),
        passive("spill", "beans").replace("//NOUN", "/bean/NOUN").replace("Sing", "Plur"),
    ]
    lexicon.import_corpus(write(tmp_path, sentences, "kitchen"))


def definitions(lexicon, form=BEANS):
    return [sense.definition for sense in lexicon.entry(form).senses]


def listed(folder, name, *rows):
    with (folder / name).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return folder / name


def test_senses_move_and_links_follow_them(cli, full):
    assert "synonym=spill the beans @2" in cli("show", "come clean").out
    cli("edit", BEANS, "--sense", 2, "--position", 1)
    assert definitions(full) == ["Confessare.", "To reveal a secret."]
    assert "synonym=spill the beans @1" in cli("show", "come clean").out
    assert "synonym: come clean" in cli("show", BEANS).out.partition("  2.")[0]
    full.split(BEANS, "own up", [1])
    assert "synonym=own up @1" in cli("show", "come clean").out
    full.edit("own up", drop_senses=[1])
    (reference,) = full.show("come clean").authored.references
    assert (reference.form, reference.sense) == ("own up", None)


def test_merged_senses_keep_credits_labelled_uses_and_links(cli, corpus, full):
    assert full.entry(BEANS).senses[0].credits == (Credit("theirs", "", "CC BY-SA 4.0"),)
    full.label(BEANS, full.find(BEANS)[0], "idiomatic", sense=2)
    before = [replace(entry, revision=0) for entry in full.entries()]
    cli("edit", BEANS, "--sense", 1, "--merge-sense", 2)
    (sense,) = full.entry(BEANS).senses
    assert (len(sense.examples), sense.usage) == (3, "Of criminals.")
    assert full.entry("come clean").links[0].target_sense == sense.id
    assert [each.sense for each in full.judgements()] == [1]
    cli("undo")
    assert [replace(entry, revision=0) for entry in full.entries()] == before
    assert [each.sense for each in full.judgements()] == [2]


def test_two_sources_sense_is_shown_once_until_it_is_kept_apart(cli, lexicon, tmp_path):
    head, form = ("expression", "definition"), "catch on"
    lexicon.import_entries(
        listed(tmp_path, "a.csv", head, (form, "become popular"), (form, "to stick"))
    )
    theirs = [
        (form, "To stick."),
        (form, "To become popular; to spread."),
        (form, "To become clear."),
    ]
    lexicon.import_entries(listed(tmp_path, "b.csv", head, *theirs))

    def shown():
        meanings = lexicon.show(form).authored.meanings
        return [(each.numbers, [credit.source for credit in each.credits]) for each in meanings]

    assert shown() == [((1, 3), ["a", "b"]), ((2,), ["a", "b"]), ((4,), ["b"])]
    assert "become popular  [a, b, also sense 3]" in cli("show", form).out
    cli("edit", form, "--sense", 3, "--apart")
    assert [numbers for numbers, _ in shown()] == [(1,), (2,), (3,), (4,)]
    cli("edit", form, "--sense", 3, "--together")
    assert len(shown()) == 3
    lexicon.edit(form, sense=3, definition="To become popular; to be a hit.")
    assert [numbers for numbers, _ in shown()] == [(2,), (3, 1), (4,)]


@pytest.mark.parametrize(
    "definitions",
    [
        ("cause (a vehicle) to stop", "To cause (a person) to stop."),
        ("become extinguished", "To become extinct."),
        ("challenge to a duel", "To challenge (someone)."),
    ],
)
def test_senses_that_only_look_alike_stay_apart(lexicon, tmp_path, definitions):
    for name, text in zip("ab", definitions, strict=True):
        head = ("expression", "definition")
        lexicon.import_entries(listed(tmp_path, f"{name}.csv", head, ("pull up", text)))
    assert len(lexicon.authored("pull up").meanings) == 2


def test_a_translation_is_free_text_and_finds_its_entry(cli, full):
    italian, german = full.show(BEANS).authored.meanings[0].translations
    assert (italian.entry_id, german.entry_id) == (full.entry("vuotare il sacco").id, "")
    cli(
        "edit",
        BEANS,
        "--sense",
        1,
        "--drop-translation",
        "Auspacken",
        "--translation",
        "fr: parler",
    )
    assert [each.language for each in full.entry(BEANS).senses[0].translations] == ["it", "fr"]


def test_a_line_is_kept_then_shortened_translated_and_moved(cli, corpus, full):
    line = full.find(BEANS)[0]
    cli("edit", BEANS, "--sense", 2, "--line", line.line)
    kept = Example(line.text, f"{line.corpus} {line.sentence_id}")
    assert full.entry(BEANS).senses[1].examples[2] == kept
    changes = ("--cut", "We", "--translation", "it: Sì.", "--to-sense", 1, "--position", 1)
    cli("edit", BEANS, "--sense", 2, "--in-example", 3, *changes)
    first, second = full.entry(BEANS).senses
    moved = Example(line.text.replace("We", "…"), kept.locus, (Translation("Sì.", "it"),))
    assert (first.examples[0], len(first.examples), len(second.examples)) == (moved, 2, 2)
    assert len(first.translations) == 2
    cli(
        "edit",
        BEANS,
        "--sense",
        1,
        "--in-example",
        1,
        "--text",
        "New.",
        "--citation",
        "",
        "--to-sense",
        0,
    )
    assert full.entry(BEANS).examples == (replace(moved, text="New.", locus=""),)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("--position 1", "--sense"),
        ("--sense 1 --position 3", "no place 3"),
        ("--sense 1 --merge-sense 1", "into itself"),
        ("--sense 2 --position 1 --drop-sense 1", "one at a time"),
        ("--text x", "--in-example"),
        ("--in-example 1 --text x", "--sense"),
        ("--sense 1 --in-example 1", "give a change"),
        ("--sense 1 --in-example 1 --cut peas", "nowhere"),
        ("--sense 1 --in-example 1 --to-sense 5", "no sense 5"),
        ("--sense 1 --translation sacco", "'it: sacco'"),
        ("--sense 1 --definition-lang English", "language code"),
        ("--sense 1 --label informl", "Did you mean 'informal'?"),
        ("--sense 1 --line nowhere", "no line"),
        ("--link translation=it:cantare", "--translation"),
        ("--alternative-label beans=US", "no alternatives"),
        ("--drop-comment 2", "no comment 2"),
    ],
)
def test_an_unclear_change_is_refused(cli, full, changes, cause):
    before = full.entry(BEANS)
    assert cause in cli("edit", BEANS, *changes.split(), fails=True).err
    assert full.entry(BEANS) == before


def test_comments_have_authors_and_an_alternatives_label_goes_with_its_word(cli, full):
    with full.acting_as("ada"):
        full.edit(BEANS, comments=["Second."], drop_comments=[1])
    assert full.entry(BEANS).comments == (Comment("Second.", "ada"),)
    assert full.entry(ROOF).alternative_labels == (AlternativeLabel("ceiling", "US"),)
    assert [hit.expression for hit in full.search("label:US").hits] == [ROOF]
    assert full.edit(ROOF, form="hit the roof").alternative_labels == ()


def test_the_list_of_usage_labels(cli, full, tmp_path):
    def names():
        return {each.label: each.entries for each in full.usage_labels()}

    cli("usage-labels", "add", "nautical", "--meaning", "used at sea")
    full.edit(ROOF, labels=["Nautical"])
    assert "in use" in cli("usage-labels", "remove", "nautical", fails=True).err
    cli("usage-labels", "rename", "nautical", "sea")
    assert (full.entry(ROOF).labels, "nautical" in names()) == (["sea", "US"], False)
    assert "used at sea" in cli("usage-labels", "list").out
    full.import_entries(
        listed(tmp_path, "n.csv", ("expression", "labels"), ("go about", "nautical; odd"))
    )
    assert full.entry("go about").labels == ["sea", "odd"] and names()["odd"] == 1
    full.undo()
    full.undo()
    assert (names()["nautical"], "sea" in names()) == (1, False)
    full.rename_usage_label("nautical", "Informal")
    assert names()["informal"] == 2
    cli("usage-labels", "remove", "slang")
    assert "slang" not in names() and full.check().repairs == []


def test_what_is_unfinished(cli, corpus, full):
    full.add("take place")
    full.edit(BEANS, constraints=["passive=forbidden"])
    assert [(gap.expression, gap.problem) for gap in full.unfinished(language="en")] == [
        ("blow the gaff", "no example"),
        ("come clean", "no example"),
        (BEANS, "a link to 'blow the gaff', which is not approved (draft)"),
        (BEANS, "1 of 2 uses contradict passive=forbidden"),
        ("take place", "no definition"),
        ("take place", "no example"),
    ]
    assert [row["kind"] for row in cli("unfinished", "verb:come", "--format", "json").json] == [
        "example"
    ]


@pytest.mark.parametrize(
    ("code", "ordered"),
    [
        ("de", ["Ärger machen", "(gut) aussehen", "Öl gießen", "Pech haben", "zu spät kommen"]),
        ("sv", ["(gut) aussehen", "Pech haben", "zu spät kommen", "Ärger machen", "Öl gießen"]),
    ],
)
def test_listings_sort_as_their_language_does(make_lexicon, tmp_path, code, ordered):
    lexicon = make_lexicon(code)
    for form in sorted(ordered):
        lexicon.add(form)
    assert [entry.form for entry in lexicon.entries()] == ordered
    assert [hit.expression for hit in lexicon.search().hits] == ordered
    lexicon.export_dictionary("dmlex", tmp_path / "a", query="status:draft")
    assert [e["headword"] for e in json.loads((tmp_path / "a").read_bytes())["entries"]] == ordered


def content(lexicon, **left_out):
    entries = (replace(e, revision=0, sources=(), **left_out) for e in lexicon.entries())
    return [replace(entry, links=frozenset(entry.links)) for entry in entries]


@pytest.mark.parametrize("format", ["csv", "xlsx", "ttl"])
def test_every_field_survives_a_round_trip(full, make_lexicon, tmp_path, format):
    file, other, private = tmp_path / f"all.{format}", make_lexicon(), {}
    if format == "ttl":
        full.export_rdf(file)
        assert b"private comment" not in file.read_bytes()
        back = full.import_rdf(file)
        assert (back.plan, back.skipped) == ([], {}) and other.import_rdf(file).plan
        private = {"note": "", "comments": ()}
    else:
        full.export_dictionary(format, file)
        assert full.import_entries(file)[0].plan == [] and other.import_entries(file)[0].plan
    assert content(other) == content(full, **private)


def test_a_sheet_edits_the_new_fields_and_meets_a_conflict(full, tmp_path):
    file = tmp_path / "sheet.csv"
    full.export_dictionary("csv", file, query="noun:bean")
    with file.open(encoding="utf-8-sig", newline="") as stream:
        first, second = csv.DictReader(stream)
    full.edit(BEANS, origin="From voting.")
    first |= {"origin": "From cooking.", "editor comments": f"{first['editor comments']}\nSure?"}
    second |= {"sense number": "1", "sense links": f"antonym={ROOF} @1", "labels": "Slang"}
    (report,) = full.import_entries(
        listed(tmp_path, file.name, first, first.values(), second.values())
    )
    entry = full.entry(BEANS)
    assert "the origin is 'From voting.'" in report.conflicts[0]
    assert (entry.comments[1], entry.senses[0].labels) == (Comment("Sure?", full.user), ("slang",))
    moved = full.show(BEANS).authored.meanings[0]
    assert [(each.form, each.sense) for each in moved.references] == [
        (ROOF, 1),
        ("come clean", None),
    ]
    second["labels"] = "slangg"
    with pytest.raises(InputError, match="Did you mean 'slang'"):
        full.import_entries(listed(tmp_path, file.name, first, first.values(), second.values()))


def test_a_sources_origin_follows_it_and_returns_with_it(lexicon, tmp_path):
    def version(origin):
        rows = ("expression", "definition", "etymology"), (BEANS, "To tell.", origin)
        lexicon.import_entries(listed(tmp_path, "a.csv", *rows))
        return lexicon.entry(BEANS).origin

    assert [version("Old."), version("New.")] == ["Old.", "New."]
    lexicon.edit(BEANS, comments=["Mine."])
    lexicon.remove_source("a")
    assert [lexicon.entry(BEANS).origin, version("New.")] == ["", "New."]


texts = st.lists(st.sampled_from([*"@=[];,\\ :", "a", "it: ", "@ ", "= ", "] "]), max_size=5).map(
    "".join
)
translations = st.lists(st.builds(Translation, texts, st.just("it")), max_size=2).map(tuple)


@given(
    st.lists(st.builds(Example, texts, texts, translations), max_size=3),
    st.lists(st.builds(Credit, texts, texts, texts), max_size=2),
    st.lists(st.builds(Comment, texts, texts), max_size=2),
)
def test_awkward_text_survives_its_cell(examples, credits, comments):
    sense = Sense(examples=(*examples,), credits=(*credits,))
    entry = checked(Entry("a b", "en", (), senses=(sense,), comments=(*comments,)))
    senses = (with_sense_cells(Sense(), sense_cells(entry.senses[0], entry), entry),)
    assert (
        checked(with_entry_cells(Entry("a b", "en", (), senses=senses), entry_cells(entry, str)))
        == entry
    )


def test_english_glosses_of_italian_entries_are_exported_as_english(full, tmp_path):
    full.add("tirare le cuoia", "it", definition="Morire.")
    tagged = {
        str(text): text.language for text in full.to_rdflib().objects(None, rdflib.SKOS.definition)
    }
    assert [tagged[text] for text in ("To reveal everything.", "Morire.", "Confessare.")] == [
        "en",
        "it",
        "it",
    ]
    full.export_dictionary("tei", tmp_path / "a")
    assert etree.parse(tmp_path / "a").xpath("//*[local-name()='def']/@xml:lang") == ["it", "en"]


def test_dmlex_invents_no_sense_and_keeps_the_notes(full, tmp_path):
    full.edit(BEANS, links=["translation=it:vuotare il sacco"], examples=["Of any sense."])
    full.export_dictionary("dmlex", tmp_path / "a")
    resource = json.loads((tmp_path / "a").read_bytes())
    entry = next(each for each in resource["entries"] if each["headword"] == BEANS)
    first, second = entry["senses"]
    assert "indicator" not in second and "definitions" not in second
    assert {"frame:sb spills the beans", "usage:Of criminals."} <= {*second["labels"]}
    assert second["headwordExplanations"] == [{"langCode": "it", "text": "Confessare."}]
    assert {"translation:it: vuotare il sacco", "example:Of any sense."} <= {*entry["labels"]}
    assert entry["etymologies"] == [{"description": "From racing."}]
    assert first["examples"][0]["exampleTranslations"] == [{"langCode": "he", "text": HEBREW}]
    ids = {each["id"] for e in resource["entries"] for each in (e, *e.get("senses", ()))}
    ends = {member["ref"] for each in resource["relations"] for member in each["members"]}
    assert {first["id"], second["id"]} <= ends <= ids
    assert resource["translationLanguages"] == ["de", "he", "it"]


def test_full_articles_fit_the_standards(full, shared, tmp_path):
    import pyshacl

    standards = shared / "standards"
    for code in ("en", "it"):
        full.export_dictionary("dmlex", tmp_path / "a", language=code)
        schema = Draft202012Validator(json.loads((standards / "dmlex.schema.json").read_bytes()))
        schema.validate(json.loads((tmp_path / "a").read_bytes()))
    full.export_dictionary("tei", tmp_path / "a")
    tree = etree.parse(tmp_path / "a")
    etree.RelaxNG(etree.parse(standards / "TEILex0.rng")).assertValid(tree)
    assert {target[1:] for target in tree.xpath("//@target")} <= {*tree.xpath("//@xml:id")}
    shapes, sh = rdflib.Graph().parse(standards / "ontolex-shapes.ttl"), rdflib.SH
    unrecognised = "http://www.w3.org/ns/lemon/ontolex-shapes#UnrecognizedTripleShape"
    shapes.remove((rdflib.URIRef(unrecognised), None, None))
    graph = full.to_rdflib()
    report = pyshacl.validate(graph, shacl_graph=shapes, advanced=True)[1]
    faults = (each for each, level in report.subject_objects(sh.resultSeverity) if level != sh.Info)
    assert {report.value(each, sh.focusNode).fragment for each in faults} == {"MultiWordExpression"}
    ours = {term for triple in graph for term in triple if "phraseo.example/ontology" in term}
    assert ours <= {*rdflib.Graph().parse(data=full.ontology()).subjects()}


def test_the_workbench_edits_every_part(corpus, full):
    web = TestClient(create_app(full), base_url="http://localhost")
    own = full.entry(BEANS).id

    def send(field, at=0, **typed):
        form = parsed(web.get(f"/entry/{own}")).xpath(f"//form[.//*[@name='{field}']]")[at]
        values = {name: value.removeprefix("\n") for name, value in form.form_values()}
        assert "Undo" in text_of(web.post(form.action, data=values | typed))
        return full.entry(own)

    sense = send(
        "definition_language", translations="fr: parler", usage="Rude.", position="2"
    ).senses[1]
    assert (sense.translations, sense.usage) == ((Translation("parler", "fr"),), "Rude.")
    moved = send("in_example", text="Mine.", translations="it: Mio.", to_sense="").examples
    assert moved == (Example("Mine.", "", (Translation("Mio.", "it"),)),)
    assert send("origin", origin="Unknown.").origin == "Unknown."
    assert send("comment", comment="Done.").comments[1].text == "Done."
    assert [each.text for each in send("drop_comment").comments] == ["Done."]
    assert (
        send("target", target=f"{ROOF} @1", link="see", sense=sense.id).links[-1].sense == sense.id
    )
    assert len(send("drop_link").links) == 3
    assert not send("apart").senses[0].apart
    assert len(send("merge_sense").senses) == 1
    edit = {"revision": full.entry(own).revision, "sense": 1, "lines": [full.find(BEANS)[0].line]}
    assert web.patch(f"/api/entries/{own}", json=edit).json()["senses"][0]["examples"][-1]["locus"]
    meaning = next(each.meaning for each in full.usage_labels() if each.label == "informal")
    web.post(
        "/usage-labels",
        data={
            "action": "save",
            "label": "informal",
            "new": "casual",
            "seen": meaning,
            "meaning": meaning,
        },
    )
    assert "casual" in text_of(web.get(f"/entry/{own}"))
    assert "come clean no example" in text_of(web.get("/publish")).replace("cleanno", "clean no")


def test_visitors_never_get_comments(full):
    from phraseo.web.access import Access

    web = TestClient(create_app(full, Access(read_only=True)), base_url="http://localhost")
    own = full.entry(BEANS).id
    for address in (
        f"/entry/{own}",
        f"/api/entries/{own}",
        "/history?limit=50",
        "/export?format=csv",
    ):
        text = web.get(address).text
        assert "From racing." in text and "private comment" not in text
    assert web.post("/publish", data={"format": "pdf"}).status_code == 403


def test_senses_that_state_different_things_are_not_merged(lexicon):
    lexicon.add(BEANS, definition="To tell.")
    lexicon.edit(BEANS, definition="To confess.", frame="sb spills to sb")
    lexicon.edit(BEANS, sense=1, constraints=["passive=rare # one"], frame="sb spills")
    lexicon.edit(BEANS, sense=2, constraints=["passive=usual # two"])
    with pytest.raises(InputError, match=r"sb spills and sb spills to sb; .*rare and .*usual"):
        lexicon.edit(BEANS, sense=1, merge_senses=[2])
    lexicon.edit(BEANS, sense=2, constraints=["passive=rare # two"], frame="")
    (sense,) = lexicon.edit(BEANS, sense=1, merge_senses=[2]).senses
    assert [each.note for each in sense.constraints] == ["one two"]


def test_a_link_to_a_sense_that_is_gone_is_reported_and_not_exported(full, tmp_path):
    full.edit(BEANS, drop_senses=[2])
    problems = [gap.problem for gap in full.unfinished("verb:come")]
    assert f"a link to a sense of '{BEANS}' that is gone" in problems
    assert "synonym" not in full.entry_rdf("come clean")
    assert "their sense is gone: 1" in " ".join(full.publish("html", tmp_path / "site").notes)
    full.undo()
    assert "synonym" in full.entry_rdf("come clean")


def test_an_export_of_approved_entries_names_no_draft(full, tmp_path):
    full.export_dictionary("tei", tmp_path / "a.xml", query="status:approved")
    full.export_rdf(tmp_path / "a.ttl", query="status:approved")
    assert "gaff" not in (tmp_path / "a.xml").read_text("utf-8")
    assert full.entry("blow the gaff").id not in (tmp_path / "a.ttl").read_text("utf-8")
    edited = (tmp_path / "a.ttl").read_text("utf-8").replace("From racing.", "From voting.")
    (tmp_path / "a.ttl").write_text(edited, "utf-8")
    links = full.entry(BEANS).links
    full.import_rdf(tmp_path / "a.ttl")
    assert (full.entry(BEANS).origin, full.entry(BEANS).links) == ("From voting.", links)


def test_a_sense_of_two_sources_stays_one_when_it_is_rewritten(lexicon, tmp_path):
    for name, text in (("a", "To reveal a secret."), ("b", "To reveal a secret; to tell.")):
        (tmp_path / f"{name}.csv").write_text(f"expression,definition\n{BEANS},{text}\n", "utf-8")
        lexicon.import_entries(tmp_path / f"{name}.csv")

    def shown():
        return [each.sense.definition for each in lexicon.show(BEANS).authored.meanings]

    lexicon.edit(BEANS, sense=2, definition="To let it out.")
    assert shown() == ["To let it out."]
    lexicon.edit(BEANS, sense=1, definition="To blab.")
    assert shown() == ["To blab.", "To let it out."]


def test_a_quotation_stays_true_or_says_that_it_was_adapted(full):
    def changed(**changes):
        return full.edit(BEANS, sense=1, example=1, **changes).senses[0].examples[0]

    with pytest.raises(NotFoundError, match="nowhere as whole words"):
        changed(cut="ill")
    assert changed(text="Spilled the beans?").locus == "a letter"
    assert changed(text="He spilled the beans?").locus == "a letter, adapted"
    assert changed(text="She spilled the beans?").locus == "a letter, adapted"


def test_an_entry_of_another_language_takes_its_labels_and_its_order(lexicon):
    lexicon.add("jdm. auf den Keks gehen", "de", definition="Nerven.", labels=["umgangssprachlich"])
    lexicon.add("Bahnhof verstehen", "de")
    assert [entry.form[:3] for entry in lexicon.entries()] == ["jdm", "Bah"]
