import gzip
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from phraseo import PhraseoError
from phraseo.corpus import chunks
from phraseo.corpus.conllu import parse
from phraseo.corpus.vertical import VerticalFile
from phraseo.importers import text

SKETCH = """<?xml version="1.0"?>
<doc id="d1" genre='news &amp; views' year=1999>
<p>
<s id="first">
Zoë|NP|Zoë-n
spilled|VVD|spill-v
<hi rend="bold">
the|DT|the-x
</hi>
beans|NNS|bean-n
<g/>
.|SENT|.-x
</s>
</p>
</doc>
<doc id="d2" genre="fiction">
<s>
R&amp;D|NP|<unknown>
gave|VVD|give-v
up|RP|up-x
<|SYM|<-x
</s>
</doc>
""".replace("|", "\t")
WACKY = """<text id="t">
<s>
Kim kim NP 1 2 SBJ
has have VHZ 2 0 ROOT
played play VVN 3 2 VC
with with IN 4 3 ADV
fire fire NN 5 4 PMOD
</s>
</text>
<text id="u">
<s>
Go go VV 1 0 ROOT
home home NN 2 1 ADV
</s>
""".replace(" ", "\t").replace("text\tid", "text id")
ROOTS = "pattern { W [] } without { V [] ; V << W }"


def saved(tmp_path, content, name="sample.vert", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return tmp_path / name


def sentences(lexicon):
    return [(line.sentence_id, line.text, line.document) for line in lexicon.find_pattern(ROOTS)]


@pytest.mark.parametrize(
    ("content", "encoding", "block"),
    [
        (SKETCH, None, 1 << 20),
        (SKETCH, None, 150),
        ("\ufeff" + SKETCH.replace("\n", "\r\n").rstrip(), None, 1 << 20),
        (SKETCH, "cp1252", 1 << 20),
    ],
)
def test_sketch_engine_markup(lexicon, tmp_path, monkeypatch, content, encoding, block):
    monkeypatch.setattr(chunks, "BLOCK_BYTES", block)
    file = saved(tmp_path, content, encoding=encoding or "utf-8")
    lexicon.import_corpus(file, encoding=encoding, columns="word,tag,lempos")
    assert sentences(lexicon) == [
        ("first", "Zoë spilled the beans.", "d1"),
        ("sample:18", "R&D gave up <", "d2"),
    ]
    genres = lexicon.group_pattern(ROOTS, "document.genre")
    assert [group.value for group in genres] == ["fiction", "news & views"]


def test_without_dependencies_the_output_says_so(cli, tmp_path):
    (tmp_path / "a.vrt.gz").write_bytes(gzip.compress(SKETCH.replace("<unknown>", "R-n").encode()))
    imported = cli("import", "corpus", tmp_path).err
    assert "word,tag,lempos" in imported and "no dependencies" in imported
    found = cli("find", "spill the beans", "--document", "year=1999", "--format", "json")
    assert [line["level"] for line in found.json] == ["tags"]
    assert "falls back to tags" in found.err
    assert cli("find", "give up", "--count").out == "1\n"


def test_wacky_trees_are_brought_to_ud(lexicon, tmp_path):
    report = lexicon.import_corpus(saved(tmp_path, WACKY, "wacky.xml"), vertical=True)
    assert "word,lemma,tag,id,head,deprel" in report.notes[-1]
    query = "pattern { V -[nsubj]-> S; V -[aux]-> A; V -[obl]-> N; N -[case]-> P }"
    assert [line.nodes for line in lexicon.find_pattern(query)] == [
        {"S": 1, "A": 2, "V": 3, "P": 4, "N": 5}
    ]


def test_sentences_are_guessed_where_none_is_marked(lexicon, tmp_path):
    words = "It/PRP rains/VBZ <g/> !/. <g/> \"/'' We/PRP left/VBD ./. Title/NN </p> Yes/UH"
    lines = (word if word.startswith("<") else word.replace("/", "\t") for word in words.split())
    lexicon.import_corpus(saved(tmp_path, "\n".join(lines)))
    assert [line[:2] for line in sentences(lexicon)] == [
        ("sample:1", 'It rains!"'),
        ("sample:7", "We left ."),
        ("sample:10", "Title"),
        ("sample:12", "Yes"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2\t1\tADV", "2\t9\tADV", "line 13: the head is not a word"),
        ("1\t0\tROOT", "1\t2\tROOT", "line 12: the heads form a cycle"),
        ("home\thome", "home", "line 13: 6 columns are needed .* there are 5"),
    ],
)
def test_a_bad_sentence_is_named_by_its_own_line_or_skipped(lexicon, tmp_path, old, new, message):
    file = saved(tmp_path, WACKY.replace(old, new))
    columns = "word lemma pos id head deprel"
    with pytest.raises(PhraseoError, match=message):
        lexicon.import_corpus(file, columns=columns)
    assert not lexicon.sources()
    report = lexicon.import_corpus(file, columns=columns, skip_bad=True)
    assert (report.read["sentences"], sum(report.skipped.values())) == (1, 1)


def test_unreadable_files_and_columns_are_explained(cli, tmp_path):
    def refusal(content, *options, encoding="utf-8"):
        file = saved(tmp_path, content, encoding=encoding)
        return cli("import", "corpus", file, *options, fails=True).err

    assert "line 5: the text is not UTF-8" in refusal(SKETCH, encoding="cp1252")
    assert "Did you mean 'lemma'" in refusal(SKETCH, "--columns", "word,tag,lemme")
    assert "import text" in refusal("This is running text.\nSo is this.\n")
    assert "no sentence" in refusal("<doc>\n</doc>\n")
    assert "--dialect" in refusal("un\tZQ\ndeux\tZK\n")


LINES = ["<s>", "</s>", '<s id="x">', '<doc a="1">', "</doc>", "<g/>", "<p>", "", "<b>"]
LINES += ["a\tNN", ".\t.", "&#10;\tNN", "#\tSYM", "\tNN"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(LINES), max_size=14), st.sampled_from([8, 1 << 20]))
def test_every_word_keeps_its_line(tmp_path, monkeypatch, lines, block):
    monkeypatch.setattr(chunks, "BLOCK_BYTES", block)
    pieces = list(VerticalFile(saved(tmp_path, "\n".join(lines)), ("word", "tag")).pieces())
    parsed = parse(pieces) if pieces else None
    found = parsed.pieces_at(parsed.rows)[1].tolist() if parsed else []
    assert found == [number for number, line in enumerate(lines, 1) if "\t" in line]


def test_the_real_samples(lexicon, shared):
    for name, dialect in (("susanne", "claws"), ("pukwac", "wacky-en")):
        report = lexicon.import_corpus(shared / "formats" / f"{name}.vert", encoding="cp1252")
        assert dialect in report.notes[0] and not report.skipped
    assert lexicon.count("take place") == 4


def test_paragraphs_and_wrapped_lines(tmp_path, monkeypatch):
    prose = "A  title\n\nShe met Mr.\nLee on a well-\nknown road.\nHe\tleft.\n\n\n" + "Go on. " * 9
    monkeypatch.setattr(text, "PARAGRAPH_CHARACTERS", 45)
    assert list(text.paragraphs(saved(tmp_path, prose, "a.txt"))) == [
        ("1", "A title"),
        ("3", "She met Mr. Lee on a well-known road."),
        ("6", "He left."),
        ("9", ("Go on. " * 6).strip()),
        ("9-2", ("Go on. " * 3).strip()),
    ]


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="spaCy's English model is not here")
def test_plain_text_is_parsed_and_imported(cli, tmp_path):
    saved(tmp_path, "Nobody knew.\n\nThen the cook spilled\nthe beans, and left.\n", "story.txt")
    saved(tmp_path, "", "empty.txt")
    assert "spacy download" in cli("import", "text", tmp_path, "--model", "none", fails=True).err
    assert "spacy download" in cli("import", "text", tmp_path, "--lang", "ga", fails=True).err
    assert "2 sentences" in cli("import", "text", tmp_path, "--model", "en_core_web_sm").err
    [line] = cli("find", "spill the beans", "--format", "json").json
    assert line["sentence_id"] == "story:3.1"
    assert line["text"] == "Then the cook spilled the beans, and left."
