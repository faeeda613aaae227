"""A corpus is known by its sentences, and by its language."""

import gzip
import zipfile
from pathlib import Path

import pytest
from sample_lexicon import write_corpus
from treebank import active, conllu, everyday, write

from phraseo import ConflictError, InputError, Lexicon

TEXT = conllu(everyday())
COPIES = {
    "corpus.conllu.gz": gzip.compress(TEXT.encode()),
    "renamed.conllu.gz": gzip.compress(TEXT.encode()),
    "windows.conllu": TEXT.replace("\n", "\r\n").encode(),
    "marked.conllu": TEXT.encode("utf-8-sig"),
    "wide.conllu": TEXT.encode("utf-16"),
}
OTHER = conllu([active("spill", "bean", plural=True, subject="We")], "other")
LANGUAGES = {
    "it": "la casa di mia madre è in una via che non ha più alberi e il sindaco della città non "
    "si cura dei cani che ci sono nel parco con i loro padroni",
    "de": "der Hund ist nicht mit dem Kind in den Garten gegangen und hat sich auch auf das Sofa "
    "gelegt als die Mutter von der Arbeit nach Hause kam",
    "pl": "to jest dom w którym nie ma już nikogo ale na stole leży list od ojca i czeka się tylko "
    "na to że ktoś po niego przyjdzie do nas",
    "en": "the house of my mother is in a street that has no trees and it was not built for the "
    "people who are living there with their dogs",
}


def saved(folder, name, content):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def uses(lexicon):
    return lexicon.score("spill bean")[0].pair_frequency


def untagged(text, prefix="s"):
    return conllu([" ".join(f"{word}//X/0/root" for word in text.split())], prefix)


def numbered(first, stop):
    more = " again//ADV/2/advmod" * 6
    return conllu([active("spill", "bean", subject=f"N{n}") + more for n in range(first, stop)])


@pytest.mark.parametrize(
    ("held", "new"),
    [
        ([(0, 300)], [(100, 108)]),
        ([(0, 300)], [(200, 500)]),
        ([(100, 200)], [(0, 3000)]),
        ([(n, n + 10) for n in range(0, 100, 10)], [(0, 100)]),
        ([], [(0, 100), (100, 200), (0, 200)]),
    ],
)
def test_a_part_of_a_file_and_joined_files_do_not_count_twice(lexicon, tmp_path, held, new):
    old, files = (
        [saved(tmp_path / name, f"{a}-{b}.conllu", numbered(a, b)) for a, b in spans]
        for name, spans in (("old", held), ("new", new))
    )
    if old:
        lexicon.import_corpus(old, name="old")
    with pytest.raises(ConflictError, match=r"Text of '\d+-\d+.*' of .* would count twice"):
        lexicon.import_corpus(files, name="new")
    assert len(lexicon.sources()) == bool(old)
    lexicon.import_corpus(files, name="new", statistics=False)
    if old:
        assert uses(lexicon) == sum(b - a for a, b in held)
        lexicon.remove_source("new")
        lexicon.import_corpus(files, name="old", replace=True)
        assert uses(lexicon) == sum(b - a for a, b in new)


def test_corpora_may_share_some_sentences(lexicon, tmp_path):
    lexicon.import_corpus(saved(tmp_path, "one.conllu", numbered(0, 200)))
    spans = [(190, 1000), (1000, 2000), (1000, 1060)]
    lexicon.import_corpus([saved(tmp_path, f"{b}.conllu", numbered(a, b)) for a, b in spans])
    assert uses(lexicon) == 2070


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_is_left_out_alone_and_among_others(lexicon, tmp_path, name):
    lexicon.import_corpus(saved(tmp_path, "corpus.conllu", TEXT))
    copy = saved(tmp_path / "more", name, COPIES[name])
    report = lexicon.import_corpus(copy)
    assert (report.unchanged, report.name) == (True, "corpus")
    report = lexicon.import_corpus([copy, saved(tmp_path, "new.conllu", OTHER)], name="more")
    assert report.skipped == {"files that are in the lexicon already": 1}
    assert (report.read["sentences"], uses(lexicon)) == (1, 13)
    health = lexicon.check()
    assert not (health.damage or health.repairs or health.unfinished)


def test_copies_within_one_import_count_once(lexicon, tmp_path):
    folder = saved(tmp_path / "all", "corpus.conllu", TEXT).parent
    for name, content in COPIES.items():
        saved(folder, name, content)
    saved(folder / "a", "corpus.conllu", "# no sentence\n\n")
    saved(folder / "b", "corpus.conllu", OTHER)
    assert lexicon.import_corpus(folder).skipped == {"files that are in the lexicon already": 5}
    assert lexicon.import_corpus(folder).unchanged and uses(lexicon) == 13


def test_a_copy_of_a_corpus_in_the_released_format(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "formats" / "0001.zip") as archive:
        archive.extractall(tmp_path / "old")
    with Lexicon(next((tmp_path / "old").rglob("lexicon.sqlite")).parent) as old:
        (source,) = old.sources("corpus")
        text = (write_corpus(tmp_path / "news", 2) / "01.conllu").read_text("utf-8")
        copy = saved(tmp_path, "copy.conllu", text.replace("\n", "\r\n"))
        assert old.import_corpus(copy).unchanged and old.sources("corpus") == [source]


def test_a_copy_changes_settings_only_when_told(lexicon, tmp_path):
    lexicon.import_corpus(saved(tmp_path, "corpus.conllu", TEXT), statistics=False)
    copy = saved(tmp_path, "windows.conllu", COPIES["windows.conllu"])
    with pytest.raises(ConflictError, match="other settings"):
        lexicon.import_corpus(copy)
    lexicon.import_corpus(copy, replace=True)
    assert [source.name for source in lexicon.sources()] == ["windows"] and uses(lexicon) == 12


def test_other_sentences_under_a_taken_name_are_refused(lexicon, tmp_path):
    lexicon.import_corpus(saved(tmp_path, "corpus.conllu", TEXT))
    for text in (OTHER, TEXT + OTHER):
        with pytest.raises(ConflictError, match="is named 'corpus'"):
            lexicon.import_corpus(saved(tmp_path, "corpus.conllu", text))
    assert uses(lexicon) == 12


def test_another_annotation_of_the_same_sentences_never_counts_beside_them(cli, lexicon, tmp_path):
    lexicon.import_corpus(saved(tmp_path, "corpus.conllu", TEXT))
    parsed = saved(tmp_path, "parsed.conllu", TEXT.replace("\tobj\t", "\tobl\t", 2))
    assert "another annotation" in cli("import", "corpus", parsed, fails=True).err
    cli("import", "corpus", parsed, "--examples-only")
    assert uses(lexicon) == 12
    lexicon.remove_source("parsed")
    cli("import", "corpus", parsed, "--name", "corpus", "--replace")
    assert uses(lexicon) == 10


def test_learning_from_a_copy_counts_nothing_twice(lexicon, tmp_path):
    codes = {"spill": "1:VID", "beans": "1"}
    rows = (line.split("\t") for line in conllu(everyday()[:12]).splitlines())
    marked = ([*row, codes.get(row[1], "*")] if row[1:] else row for row in rows)
    text = "".join("\t".join(row) + "\n" for row in marked)
    lexicon.learn(saved(tmp_path, "train.cupt", text))
    packed = saved(tmp_path, "train.cupt.gz", gzip.compress(text.encode()))
    assert lexicon.learn(packed).report.unchanged and lexicon.import_corpus(packed).unchanged
    second = saved(tmp_path, "second.cupt", text.replace("VID", "LVC.full"))
    assert lexicon.learn(second).report.read["annotated uses"] == 12
    assert uses(lexicon) == 12


def test_a_renamed_text_is_a_copy(lexicon, tmp_path):
    pytest.importorskip("en_core_web_sm")
    text = "She spilled the beans.\n\nHe cooked the peas.\n"
    lexicon.import_text(saved(tmp_path, "letter.txt", text), model="en_core_web_sm")
    copy = saved(tmp_path, "copy.txt", text.replace("\n", "\r\n"))
    assert lexicon.import_text(copy, model="en_core_web_sm").unchanged


@pytest.mark.parametrize("own", LANGUAGES)
def test_another_language_is_refused_and_the_advice_works(cli, make_lexicon, tmp_path, own):
    lexicon = make_lexicon(own)
    for code, text in LANGUAGES.items():
        path = saved(tmp_path, f"text-{code}.conllu", untagged(text))
        if code == own:
            cli("import", "corpus", path, on=lexicon.folder)
            continue
        refusal = cli("import", "corpus", path, fails=True, on=lexicon.folder).err
        assert f"'text-{code}'" in refusal and f"--lang {code}" in refusal
        cli("import", "corpus", path, "--lang", code, on=lexicon.folder)
    assert [source.language for source in lexicon.sources()] == [*LANGUAGES]


@pytest.mark.parametrize(
    "text",
    [
        "Che sarà sarà",
        f"{LANGUAGES['en']} and he said {LANGUAGES['it']}",
        " ".join(f"noun{chr(97 + n % 26)}{n}" for n in range(400)),
        LANGUAGES["en"].upper(),
    ],
)
def test_an_odd_corpus_is_not_refused(lexicon, tmp_path, text):
    assert lexicon.import_corpus(saved(tmp_path, "odd.conllu", untagged(text))).read["words"]


def test_a_stated_language_is_taken_at_the_users_word(lexicon, make_lexicon, tmp_path):
    path = saved(tmp_path, "dialect.conllu", untagged(LANGUAGES["it"]))
    assert "but of 'it'" in lexicon.import_corpus(path, language="en").notes[0]
    assert make_lexicon("vec").import_corpus(path).read["sentences"] == 1


def test_a_language_with_no_list_shows_in_its_function_words(lexicon, tmp_path):
    words = [f"{a}ŋ{b}//ADP/0/root" for a in "kpwzq" for b in "aeiouy"]
    with pytest.raises(InputError, match=r"not those of 'en'\. Name"):
        lexicon.import_corpus(write(tmp_path, [" ".join(words)]))


def test_a_foreign_file_among_others_is_named(lexicon, tmp_path):
    saved(tmp_path / "mixed", "english.conllu", untagged(LANGUAGES["en"]) * 40)
    saved(tmp_path / "mixed", "italian.conllu", untagged(LANGUAGES["it"]) * 15)
    with pytest.raises(InputError, match="'italian'"):
        lexicon.import_corpus(tmp_path / "mixed")
    assert not lexicon.sources()
