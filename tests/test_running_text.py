"""Tagging from entries alone: every kind, literal uses, no parser, and PARSEME's editions."""

import random
import sys
from importlib.util import find_spec

import pytest
from cupt_samples import cupt
from fastapi.testclient import TestClient
from workbench_sample import parsed

from phraseo import InputError
from phraseo.web.app import create_app

ENTRIES = """expression,definition
a piece of cake,Something that is easy.
under the weather,Slightly ill.
once in a blue moon,Very rarely.
all ears,Listening with attention.
kick the bucket,To die.
spill the beans,To reveal a secret.
make a decision,To decide.
give up,To stop trying.
be on,To be broadcast.
I'll be,An expression of surprise.
on the table,Offered for discussion.
or something,Or a similar thing.
"""
WITH_PARSER = pytest.param(
    True, marks=pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's model")
)
GAVE = "She/she/PRON/2/nsubj gave/give/VERB/0/root{} up/up/ADP/2/compound:prt{}"
EARS = "I/I/PRON/4/nsubj was/be/AUX/4/cop all/all/DET/4/det{} ears/ear/NOUN/0/root{}"


@pytest.fixture
def listed(lexicon, tmp_path):
    (tmp_path / "list.csv").write_text(ENTRIES, "utf-8")
    lexicon.import_entries(tmp_path / "list.csv")
    return lexicon


def marked(lexicon, text, parse, **options):
    return [each.expression for each in lexicon.mark(text, parse=parse, **options).markings]


def categories(text):
    return [row.partition("\t1:")[2] for row in text.splitlines() if "\t1:" in row]


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_every_kind_is_marked_in_any_voice(listed, parse):
    text = (
        "It was a piece of cake. I felt under the weather. He visits once in a blue moon. I was "
        "all ears. The decision was made on Friday, and the beans had been spilled. Tea or coffee?"
    )
    verbal = ["make a decision", "spill the beans"]
    others = ["a piece of cake", "under the weather", "once in a blue moon", "all ears"]
    assert marked(listed, text, parse) == others + verbal
    assert marked(listed, text, parse, verbal_only=True) == verbal


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_literal_uses_are_left_out(listed, parse):
    assert marked(listed, "The old man kicked the bucket last year.", parse) == ["kick the bucket"]
    assert marked(listed, "She kicked the bucket over.", parse) == []
    assert marked(listed, "She put the cup and the plate on the table by the lamp.", parse) == []


def test_a_threshold_brings_doubtful_uses_back(listed, cli, tmp_path):
    (tmp_path / "a.txt").write_text("She put the cup and the plate on the table.", "utf-8")
    rows = cli("tag", tmp_path / "a.txt", "--no-parse", "--threshold", 0.001, "--format", "json")
    assert [(row["text"], row["confidence"] < 0.65) for row in rows.json] == [
        ("on the table", True)
    ]


def test_a_light_verb_construction_needs_no_entry(listed, tmp_path):
    (tmp_path / "a.txt").write_text("We took a walk, and then we took a bus.", "utf-8")
    rows = listed.tag(tmp_path / "a.txt", parse=False)
    assert [(row.text, row.category, row.basis) for row in rows] == [
        ("took walk", "LVC.full", "new")
    ]
    assert not list(listed.tag(tmp_path / "a.txt", parse=False, entries_only=True))


def test_any_text_keeps_its_characters_without_a_parser(listed, cli, tmp_path):
    chance = random.Random(1)
    bits = [*"., !?'\"-_#\n/…(", "can't", "gave", "up", "Mr.", "John's", "漢字", "3.5", "sb", "x_y"]
    text = "go " + "".join(chance.choice(bits) + chance.choice(("", " ")) for _ in range(3000))
    (tmp_path / "a.txt").write_text(text, "utf-8")
    rows = cli("tag", tmp_path / "a.txt", "--no-parse").out.splitlines()
    texts = "".join(row.removeprefix("# text = ") for row in rows if row.startswith("# text"))
    assert "".join(texts.split()) == "".join(text.split())
    spans = [span for each in listed.mark(text, parse=False).markings for span in each.spans]
    assert {text[start:stop] for start, stop in spans} == {"gave", "up"}


def test_categories_are_spelt_as_the_files_edition_has_them(listed, cli, tmp_path):
    def tagged(gave, *options):
        codes = (f"/1:{gave}", "/1") if gave else ("", "")
        (tmp_path / "a.cupt").write_text(cupt(GAVE.format(*codes), EARS.format("", "")), "utf-8")
        return categories(cli("tag", tmp_path / "a.cupt", *options).out)

    assert tagged("VPC.full") == tagged("", "--edition", 1) == ["VPC.full"]
    assert tagged("IVPC.full") == tagged("") == ["IVPC.full", "NID"]
    assert tagged("", "--verbal-only") == ["IVPC.full"]
    for category, written in (("adjective-noun", "NID"), ("collocation", "NID")):
        listed.edit("all ears", category=category)
        assert tagged("")[1:] == [written]
    with pytest.raises(InputError, match="edition"):
        listed.write_tagged(tmp_path / "a.cupt", None, edition=3)


def test_edition_2_is_learned_and_written_back(lexicon, cli, tmp_path):
    text = cupt(GAVE.format("/1:IVPC.full", "/1"), EARS.format("/1:AdjID", "/1"))
    (tmp_path / "a.cupt").write_text(text, "utf-8")
    (tmp_path / "b.cupt").write_text(cupt(GAVE.format("", ""), EARS.format("", "")), "utf-8")
    lexicon.learn(tmp_path / "a.cupt")
    assert sorted(entry.category for entry in lexicon.entries()) == ["AdjID", "VPC.full"]
    assert categories(cli("tag", tmp_path / "b.cupt").out) == ["IVPC.full", "AdjID"]
    assert "the tagger of running text (en), from learned-en-a" in cli("info").out


def test_a_sentence_has_the_ids_that_were_asked_for(listed, cli, tmp_path):
    row = "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    text = f"# sent_id = a\n{row}# source_sent_id = . . b\n{row}"
    (tmp_path / "a.conllu").write_text(text, "utf-8")

    def ids(choice):
        rows = cli("tag", tmp_path / "a.conllu", "--ids", choice).out.splitlines()
        return sorted(row[2:] for row in rows if "sent_id" in row)

    assert ids("parseme") == ["source_sent_id = . . a", "source_sent_id = . . b"]
    assert ids("both") == ["sent_id = a", "sent_id = b", *ids("parseme")]


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_the_page_links_the_marked_words(listed, parse, monkeypatch):
    if not parse:
        monkeypatch.setitem(sys.modules, "spacy", None)
    web = TestClient(create_app(listed), base_url="http://localhost")
    page = parsed(web.get("/text", params={"text": "We <b>gave up. I was all ears."}))
    links = page.xpath("//blockquote//a")
    assert [link.text_content() for link in links][-2:] == ["all", "ears"]
    assert "all ears" in web.get(links[-1].get("href")).text
    assert ("without a parser" in page.text_content()) != parse


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_headlines_lists_and_any_subject(listed, parse):
    listed.add("bite off more than one can chew")
    for text in ("Minister Spills the Beans", "MINISTER SPILLS THE BEANS"):
        (found,) = listed.mark(text, parse=parse).markings
        assert text[slice(*found.spans[-1])].lower() == "beans"
    assert marked(listed, "- Things to take\n- A walk in the park\n- Give up", parse) == ["give up"]
    if parse:
        found = marked(listed, "She bit off more than she could chew.", parse)
        assert found == ["bite off more than one can chew"]


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_a_listed_particle_that_gives_a_direction_is_left_out(listed, parse, tmp_path):
    rows = "expression,definition\ngo up,To increase.\ngo up,To be built.\ncall in,\nturn off,\n"
    (tmp_path / "verbs.csv").write_text(rows, "utf-8")
    listed.import_entries(tmp_path / "verbs.csv")
    text = "He went up to his room. Call their in-house lawyer. Please turn off the light."
    assert marked(listed, text, parse) == ["turn off"]
    listed.edit("go up", status="approved")
    assert marked(listed, "Prices went up.", parse) == ["go up"]


@pytest.mark.parametrize("parse", [False, WITH_PARSER])
def test_the_verb_of_an_idiom_is_no_light_verb(listed, parse):
    listed.add("take a risk")
    listed.add("take into account")
    assert marked(listed, "We took the risk into account.", parse) == ["take into account"]
    assert marked(listed, "We had a talk, but he has no answer.", parse) == ["have talk"]


def test_with_no_parser_a_short_name_can_end_a_sentence(lexicon, tmp_path):
    lexicon.add("give up")
    (text := tmp_path / "a.txt").write_text("We met in June. The dog of Dr. Lee gave up.", "utf-8")
    assert [(t.sentence_id, t.words) for t in lexicon.tag(text, parse=False)] == [("a:1.2", (7, 8))]
