import bz2
import gzip
import lzma
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from treebank import active, conllu, everyday, write
from xopen import xopen

from phraseo.corpus.building import build_shard
from phraseo.corpus.chunks import conllu_pieces
from phraseo.corpus.conllu import parse
from phraseo.corpus.pairs import find_pairs
from phraseo.errors import InputError
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.language import language

CLEAN = conllu([active("spill", "bean", plural=True), active("cook", "pea")])


def row(number, form, lemma, upos, head, relation, misc="_"):
    return f"{number}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t{misc}\n"


def saved(tmp_path, content, name="corpus.conllu"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.rstrip("\n"),
        "#\n# newpar\n# a\ttab\n" + CLEAN,
        "\n\n" + CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.replace("_\n", "_\t\n"),
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n" + CLEAN,
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode()),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(lexicon, tmp_path, content):
    report = lexicon.import_corpus(saved(tmp_path, content))
    assert (report.read["words"], report.read["sentences"]) == (8, 2)
    (line,) = lexicon.find("spill the beans")
    assert (line.sentence_id, line.text) == ("s1", "They spill the beans")


@pytest.mark.parametrize("ending", [".gz", ".zst", ".xz", ".bz2"])
def test_compressed_files_and_cut_off_ones(lexicon, tmp_path, ending):
    path = tmp_path / f"corpus.conllu{ending}"
    with xopen(path, "wb") as stream:
        stream.write(conllu(everyday()).encode())
    cut = saved(tmp_path, path.read_bytes()[:-9], f"cut.conllu{ending}")
    with pytest.raises(InputError, match=r"cut\.conllu.*cut off"):
        lexicon.import_corpus(cut)
    assert lexicon.sources() == []
    lexicon.import_corpus(path)
    assert lexicon.count("spill the beans") == 12


def test_many_files_give_the_counts_of_one(make_lexicon, tmp_path):
    folder = tmp_path / "many"
    folder.mkdir()
    for number, sentence in enumerate(everyday()):
        text = conllu([sentence], f"f{number}-").encode()
        packed, ending = [(text, ""), (lzma.compress(text), ".xz"), (bz2.compress(text), ".bz2")][
            number % 3
        ]
        saved(folder, packed, f"{number}.conllu{ending}")
    one, many = make_lexicon(), make_lexicon()
    one.import_corpus(write(tmp_path, everyday()))
    many.import_corpus(folder)
    ours, theirs = (each.score(["spill bean", "cook pea"]) for each in (one, many))
    by_order = {"idiomaticity": None, "idiomaticity_reasons": ()}  # the files are read by name
    assert [replace(s, **by_order) for s in ours] == [replace(s, **by_order) for s in theirs]


def test_importing_again_changes_nothing_and_counts_nothing_twice(lexicon, tmp_path):
    first = write(tmp_path, everyday(), "first")
    second = write(tmp_path, [active("spill", "bean", plural=True)], "second")
    lexicon.import_corpus(first)
    assert lexicon.import_corpus(first).unchanged
    report = lexicon.import_corpus(tmp_path, name="both")
    assert report.skipped == {"files that are in the lexicon already": 1}
    assert lexicon.score("spill bean")[0].pair_frequency == 13
    assert lexicon.import_corpus(second).unchanged
    lexicon.remove_source("first")
    assert lexicon.score("spill bean")[0].pair_frequency == 1


def test_ranges_and_empty_nodes_are_not_words(make_lexicon, tmp_path):
    text = row(1, "Venne", "venire", "VERB", 0, "root")
    text += "2-3\talla\t_\t_\t_\t_\t_\t_\t_\t_\n" + row(2, "a", "a", "ADP", 4, "case")
    text += row(3, "la", "il", "DET", 4, "det") + row("3.1", "x", "x", "X", "_", "_")
    text += row(4, "luce", "luce", "NOUN", 1, "obl", "SpaceAfter=No") + row(
        5, ".", ".", "PUNCT", 1, "punct"
    )
    italian = make_lexicon("it")
    assert italian.import_corpus(saved(tmp_path, text)).read["words"] == 5
    (line,) = italian.find("venire alla luce")
    assert (line.text, line.match) == ("Venne alla luce.", "Venne alla luce")


@pytest.mark.parametrize("word", ['"', "#", "_", "NA", "null", "New York", "a\u2028b", "'", "\\"])
def test_odd_words_are_ordinary(lexicon, tmp_path, word):
    text = row(1, word, word, "NOUN", 2, "nsubj") + row(2, "takes", "take", "VERB", 0, "root")
    lexicon.import_corpus(saved(tmp_path, text + row(3, "place", "place", "NOUN", 2, "obj")))
    assert [line.text for line in lexicon.find("take place")] == [f"{word} takes place"]


@pytest.mark.parametrize("lemma", ["_", "<unknown>", unicodedata.normalize("NFD", "Café")])
def test_the_form_stands_in_for_a_lemma_and_accents_have_one_key(lexicon, tmp_path, lemma):
    text = row(1, "open", "open", "VERB", 0, "root") + row(2, "Café", lemma, "NOUN", 1, "obj")
    lexicon.import_corpus(saved(tmp_path, text))
    assert lexicon.count("open a café") == 1


def test_several_roots_and_a_very_long_sentence(lexicon, tmp_path):
    text = "".join(
        row(n, "take", "take", "VERB", 0, "root") + row(n + 1, "place", "place", "NOUN", n, "obj")
        for n in range(1, 12_000, 2)
    )
    lexicon.import_corpus(saved(tmp_path, text))
    lexicon.add("take place")
    assert lexicon.count("take place") == lexicon.score("take place")[0].pair_frequency == 6000


BAD = {
    "10 columns are needed": "1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\n",
    "there are 11": row(1, "go", "go", "VERB", 0, "root", "_\textra"),
    "not a word of the sentence": row(1, "go", "go", "VERB", 7, "root"),
    "cycle": row(1, "go", "go", "VERB", 2, "conj") + row(2, "do", "do", "VERB", 1, "conj"),
    "the heads form": row(1, "go", "go", "VERB", 1, "root"),
    "range": "1-1\tgo\t_\t_\t_\t_\t_\t_\t_\t_\n" + row(1, "go", "go", "VERB", 0, "root"),
    "IDs do not run": row(2, "go", "go", "VERB", 0, "root"),
    "not a number": row("one", "go", "go", "VERB", 0, "root"),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_sentence_is_refused_with_its_line_or_skipped_and_counted(
    cli, lexicon, tmp_path, cause
):
    path = saved(tmp_path, CLEAN + BAD[cause] + "\n" + CLEAN)
    message = cli("import", "corpus", path, fails=True).err
    assert "corpus.conllu, line 13:" in message
    assert cause in message
    assert lexicon.sources() == []
    assert "Skipped: 1 sentence" in cli("import", "corpus", path, "--skip-bad").err
    assert lexicon.count("spill the beans") == 2


def test_another_encoding_is_named_or_read_on_request(lexicon, tmp_path):
    path = saved(tmp_path, CLEAN.replace("They", "Zoë").encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: .*'encoding'"):
        lexicon.import_corpus(path)
    lexicon.import_corpus(path, encoding="cp1252")
    assert lexicon.find("spill the beans")[0].text == "Zoë spill the beans"


def test_an_unknown_scheme_is_named(lexicon, tmp_path):
    with pytest.raises(InputError, match=r"relations \(.*ZZOBJ"):
        lexicon.import_corpus(saved(tmp_path, CLEAN.replace("obj", "ZZOBJ")))


def test_spacy_labels_are_brought_to_ud(lexicon, tmp_path):
    sentence = (
        "She//PRON/2/nsubj let//VERB/0/ROOT the//DET/4/det cat//NOUN/2/dobj out//ADP/2/prep "
        "of//ADP/5/prep the//DET/8/det bag//NOUN/6/pobj"
    )
    lexicon.import_corpus(write(tmp_path, [sentence]))
    assert [line.level for line in lexicon.find("let the cat out of the bag")] == ["canonical"]
    assert [row.pair for row in lexicon.sketch("bag")] == ["let + out of bag"]


def test_counts_alone_give_association_and_fixedness(cli, lexicon, make_lexicon, tmp_path):
    counted = make_lexicon()
    counted.import_corpus(write(tmp_path, everyday()))
    rows = ["Verb;Noun;Pattern;Frequency"]
    for row_ in {
        (r.pair) for verb in ("cook", "buy", "drop", "spill", "wash") for r in counted.sketch(verb)
    }:
        verb, noun = row_.split(" + ")
        rows += [f"{verb};{noun};{g.value};{g.count}" for g in counted.group(row_, "pattern")]
    cli("import", "counts", saved(tmp_path, "\n".join(rows), "counts.csv"))
    ours, theirs = lexicon.score("spill bean")[0], counted.score("spill bean")[0]
    assert ours.fixedness > 0.9
    for name in ("pair_frequency", "pmi", "lexical_fixedness", "syntactic_fixedness", "fixedness"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    assert "no lines" in cli("find", "spill bean").err


def test_counts_with_no_patterns_or_header_and_bad_ones(cli, lexicon, tmp_path):
    cli(
        "import",
        "counts",
        saved(tmp_path, "take\twalk\t1,200\ntake\tbus\t40\nride\tbus\t60\n", "c.tsv"),
    )
    (score,) = lexicon.score("take walk")
    assert (score.pair_frequency, score.syntactic_fixedness) == (1200, None)
    assert "no patterns" in score.reason
    bad = saved(tmp_path, "verb,noun,count\ntake,walk,-3\n", "bad.csv")
    assert "line 2: the count '-3'" in cli("import", "counts", bad, fails=True).err


@given(st.data())
def test_a_garbled_file_is_read_or_refused(tmp_path_factory, data):
    text = bytearray(CLEAN.encode())
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text) - 1))
        junk = st.sampled_from(
            [b"", b"\t", b"\n", b"\n\n", b"9", b"-", b"1-2", b"#", b"\xff", b"\r", b"\0"]
        )
        text[at : at + data.draw(st.integers(0, 3))] = data.draw(junk)
    path = saved(tmp_path_factory.mktemp("garbled"), bytes(text))
    try:
        shard = build_shard(
            parse(list(conllu_pieces(path)), data.draw(st.booleans())), language("en")
        )
    except InputError as error:
        assert "corpus.conllu" in str(error)
    else:
        assert shard.size == shard.starts[-1] <= 8


@pytest.mark.parametrize(("code", "tense"), [("en", "future"), ("de", "none")])
def test_the_language_s_file_names_the_future_auxiliary(tmp_path, code, tense):
    file = write(tmp_path, ["will//AUX/2/aux machen//VERB/0/root Pause//NOUN/2/obj"])
    shard = build_shard(parse(list(conllu_pieces(file))), language(code))
    (found,) = find_pairs(shard, "verb-object").uses.tense
    assert DIMENSIONS["tense"].values[found] == tense


def test_a_dash_is_no_head(lexicon, tmp_path):
    rows = row(1, "Yes", "yes", "INTJ", "-", "-") + row(2, "take", "take", "VERB", 0, "root")
    rows += row(3, "care", "care", "NOUN", 2, "obj")
    marks = ("*", "1:LVC.full", "1")
    text = "".join(f"{a}\t{b}\n" for a, b in zip(rows.splitlines(), marks, strict=True))
    path = saved(tmp_path, text, "dash.cupt")
    assert not lexicon.import_corpus(path).skipped and lexicon.count("take care") == 1
    assert lexicon.learn(path).report.read["new entries"] == 1


def test_of_a_wider_file_the_first_ten_columns_are_read(lexicon, tmp_path):
    text = CLEAN.replace("\t_\n", "\t_\t1:2\tV\tv.motion\tO\n")
    saved(tmp_path, text, "wide.conllulex")
    assert lexicon.import_corpus(tmp_path).read["words"] == 8
    assert lexicon.count("spill the beans") == 1


def test_comments_in_a_vertical_file_are_no_words(lexicon, tmp_path):
    words = "1\t#\t#\tSYM\n2\ttake\ttake\tVV\n3\tcare\tcare\tNN\n"
    path = saved(
        tmp_path, f"#note\n# sent_id = a\n{words}# sent_id = b\n# text = x\n{words}", "c.txt"
    )
    report = lexicon.import_corpus(path, columns="id,word,lemma,tag")
    assert (report.read["words"], report.skipped) == (6, {})
    found = [(line.sentence_id, line.text) for line in lexicon.find("take care")]
    assert found == [("a", "# take care"), ("b", "# take care")]
