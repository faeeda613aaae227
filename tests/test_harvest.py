"""`import text --sample` and `harvest`, beside a full parse of the same text."""

import gzip
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from indexed_sample import write_text

from phraseo import Lexicon, Selection, progress
from phraseo.corpus.text_index import TextIndex
from phraseo.errors import InputError, NotFoundError
from phraseo.importers import indexed_text, text
from phraseo.importers.documents import Documents
from phraseo.importers.sought_forms import SoughtForms
from phraseo.lexicon import harvests
from phraseo.lexicon.resources.view import Resources
from phraseo.model.language import language

pytest.importorskip("en_core_web_sm")
MODEL, BEANS, ICE = "en_core_web_sm", "spill the beans", "break the ice"


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return write_text(tmp_path_factory.mktemp("harvest") / "tales")


def built(texts, name, **options):
    with Lexicon.create(texts.with_name(name), "en", database="sqlite") as made:
        made.import_text(texts, model=MODEL, **options)
        for form in (BEANS, ICE):
            made.add(form)
    return texts.with_name(name)


@pytest.fixture(scope="module")
def full(texts):
    with Lexicon(built(texts, "full")) as opened:
        yield opened


@pytest.fixture(scope="module")
def sampled(texts):
    return built(texts, "sampled", sample=1500)


@pytest.fixture
def lexicon(sampled, tmp_path, database):
    with Lexicon.restore(sampled, tmp_path / "copy", database=database) as opened:
        yield opened


@pytest.fixture
def parsed(monkeypatch):
    """Counts each place in the text that reaches the parser."""
    seen, parse = Counter(), text._conllu

    def watched(model, group):
        seen.update((each.file.name, place) for each in group for place, _ in each.paragraphs)
        return parse(model, group)

    monkeypatch.setattr(text, "_conllu", watched)
    return seen


def lines(lexicon, expression, **options):
    found = lexicon.find(expression, **options)
    return sorted((each.file, each.before, each.text, each.after, each.match) for each in found)


def test_a_harvest_gives_the_lines_and_figures_of_the_full_parse(lexicon, full):
    assert lexicon.count(BEANS) < 15
    (done,) = lexicon.harvest(BEANS)
    assert lines(lexicon, BEANS) == lines(full, BEANS)
    ours, theirs = (each.score(BEANS)[0] for each in (lexicon, full))
    assert done.lines == ours.frequency == lexicon.count(BEANS) == theirs.frequency >= 28
    assert done.words == ours.words == pytest.approx(theirs.words, rel=0.01)
    assert ours.per_million == pytest.approx(theirs.per_million, rel=0.01)
    assert ours.pmi == pytest.approx(theirs.pmi, abs=0.5)
    assert not (done.estimate or ours.estimate)
    assert ours.pair_frequency == lexicon.count(BEANS, Selection(pair=True)) < 15
    ours, theirs = (each.profile(BEANS) for each in (lexicon, full))
    assert (ours.uses, ours.files, ours.documents) == (theirs.uses, theirs.files, theirs.documents)
    assert ours.file_dispersion == pytest.approx(theirs.file_dispersion, abs=0.01)
    novel = Selection(document="genre=novel")
    assert lexicon.count(BEANS, novel) == full.count(BEANS, novel) > 0
    assert len({each.line for each in lexicon.find(BEANS)}) == done.lines
    ours, theirs = (each.propose_constraints(BEANS)[0] for each in (lexicon, full))
    assert (ours.constraint, ours.uses) == (theirs.constraint, theirs.uses)


def test_the_context_of_a_line_is_what_stands_around_it_in_the_text(lexicon, texts):
    lexicon.harvest(BEANS)
    for each in lexicon.find(BEANS, context=4) + lexicon.find("open the door", context=4):
        whole = " ".join((texts / f"{each.file}.txt").read_text().split())
        assert " ".join(filter(None, (each.before, each.text, each.after))) in whole
    assert sum(each.before.count(".") == 4 for each in lexicon.find(BEANS, context=4)) > 15


def test_nothing_else_changes(lexicon):
    def others():
        return (
            lexicon.score([ICE, "spill the milk", "spill + bean"], measures="all"),
            lines(lexicon, ICE),
            lexicon.profile(ICE),
            lexicon.discover(known=True, min_frequency=1),
            lexicon.sketch("spill"),
            lexicon.count_pattern('pattern { V [lemma="spill"] }'),
            lexicon.sources(),
            lexicon.history(),
        )

    before = repr(others())
    lexicon.harvest(BEANS)
    lexicon.check(rebuild=True)
    assert repr(others()) == before


def test_no_sentence_is_parsed_twice(make_lexicon, texts, parsed, full):
    lexicon = make_lexicon()
    lexicon.import_text(texts, model=MODEL, sample=1500)
    sample = {*parsed}
    lexicon.harvest(BEANS, sentences=5)
    done = lexicon.harvest([ICE, BEANS, "spill bean"], sentences=0)
    assert set(parsed.values()) == {1}
    assert not sample & {(file, place.partition(".")[0]) for file, place in {*parsed} - sample}
    assert [each.lines for each in done] == [full.count(e) for e in (ICE, BEANS, "spill + bean")]
    assert lexicon.score("spill bean")[0].frequency == done[2].lines
    assert done[2].parsed == lexicon.harvest(ICE)[0].parsed == 0 < done[0].parsed


def test_a_capped_harvest_is_an_estimate_from_less_text(cli, lexicon, full):
    (row,) = cli("harvest", BEANS, "--sentences", 10, "--format", "json").json
    (source,) = lexicon.sources()
    share = 10 / row["candidates"]
    words = source.sizes["words"] + share * source.sizes["indexed words"]
    assert (row["estimate"], row["sentences"], row["words"]) == (True, 10, round(words))
    (score,) = lexicon.score(BEANS)
    assert (score.estimate, score.frequency) == (True, row["lines"])
    assert score.per_million == pytest.approx(full.score(BEANS)[0].per_million, rel=0.3)
    said = f"{row['lines']} lines from {row['words']:,} words"
    for command in ("show", "find", "profile"):
        shown = cli(command, BEANS)
        assert re.search(f"{said}.* are estimates", " ".join((shown.out + shown.err).split()))
    assert "estimate" in cli("score", BEANS).out
    lexicon.harvest("spill the milk")  # it parses more of these sentences, but not at random
    assert lexicon.harvest(BEANS, sentences=5)[0].lines == row["lines"]
    assert not lexicon.harvest(BEANS, sentences=0)[0].estimate


def test_stored_scores_and_exports_follow_a_harvest(cli, lexicon):
    assert lexicon.search_ids("frequency>15") == []
    assert "phraseo harvest" in cli("show", BEANS).out
    assert "Parsed" in cli("harvest", "--query", "beans").err
    assert lexicon.search_ids("frequency>15") == [lexicon.entry(BEANS).id]
    words = lexicon.harvested(BEANS).words
    assert re.search(rf"text-total>[^.]*\b{words}\b", lexicon.entry_rdf(BEANS, "turtle"))
    assert lexicon.harvested(ICE) is None


def test_a_harvest_stays_with_an_entry_while_its_words_do(lexicon, parsed):
    lexicon.harvest([BEANS, "spill the secrets"])
    own, count = lexicon.entry(BEANS).id, len(parsed)
    lexicon.edit(own, form="spill all beans")
    lexicon.edit(own, form="spill beans")
    assert lexicon.harvested(own)
    assert lexicon.harvested(lexicon.add("spill the secrets")).lines == 10
    lexicon.edit(own, form="spill the milk")
    assert lexicon.harvested(own) is None
    assert lexicon.count(own) == lexicon.score(own)[0].frequency <= 3
    assert len(parsed) == count


def test_a_harvest_serves_the_entries_that_have_its_words(lexicon, full):
    assert not lexicon.search("frequency>20").hits
    longer = lexicon.add("spill one's beans")
    lexicon.harvest(BEANS, sentences=20)
    assert lexicon.harvested(longer).words == lexicon.harvested(BEANS).words
    assert lexicon.harvested(ICE) is None
    assert "estimates: spill" in lexicon.search("frequency>0").notes[-1]
    changed = lexicon.edit(BEANS, form="spill/drop the beans")
    assert "harvest it again" in lexicon.show(changed).uses


def test_variants_are_harvested_with_their_entry(lexicon, full):
    lexicon.harvest(BEANS)
    lexicon.accept_variant(BEANS, "spill the secrets")
    assert lexicon.show(BEANS).family == "spill the beans / secrets"
    assert [each.expression for each in lexicon.harvest(BEANS)] == [BEANS, "spill the secrets"]
    assert lexicon.show(BEANS).family == f"spill the beans {full.count(BEANS)} / secrets 10"
    lexicon.harvest("spill the milk")
    rows = {each.variant: each.frequency for each in lexicon.variants(BEANS)}
    assert (rows["spill the secrets"], rows["spill the milk"]) == (10, 3)
    assert lexicon.variant_count(BEANS, "spill the milk") == 3


def test_labels_hold_on_harvested_lines_and_follow_them_into_a_full_parse(lexicon, texts):
    (done,) = lexicon.harvest(BEANS)
    line = lexicon.find(BEANS)[-1]
    lexicon.label(BEANS, line.line, "literal")
    assert lexicon.count(BEANS) == lexicon.score(BEANS)[0].frequency == done.lines - 1
    assert not lexicon.check().stray_labels
    lexicon.import_text(texts, model=MODEL, replace=True)
    assert [each.text for each in lexicon.find(BEANS, Selection(label="literal"))] == [line.text]
    assert (lexicon.harvested(BEANS), len([*lexicon.folder.glob("sources/*")])) == (None, 1)


def test_harvests_are_backed_up_checked_and_removed_with_their_text(cli, lexicon, tmp_path):
    (done,) = lexicon.harvest(BEANS)
    assert re.search(r"indexed\s+words.*harvested\s+words", cli("info").out, re.DOTALL)
    with Lexicon(lexicon.backup(tmp_path / "backup")) as copy:
        assert copy.harvested(BEANS) == replace(done, parsed=0)
        assert copy.harvest(ICE)[0].parsed
    cli("check")
    (shard,) = lexicon.folder.glob("sources/*/sentences.shard")
    shard.write_bytes(shard.read_bytes()[:-1] + b"!")
    failed = cli("check", fails=True)
    assert "sentences.shard has been altered" in failed.out + failed.err
    lexicon.remove_source("tales")
    assert [*lexicon.folder.glob("sources/*")] == []
    with pytest.raises(NotFoundError, match="No text in 'en' is indexed"):
        lexicon.harvest(BEANS)


def test_interrupted_work_goes_on_where_it_stopped(make_lexicon, texts, parsed, monkeypatch, full):
    lexicon, parse = make_lexicon(), text._conllu
    monkeypatch.setattr(text, "BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(indexed_text, "PART_CHARACTERS", 8000)
    monkeypatch.setattr(harvests, "STORED_TOGETHER", 8)

    def twice(work):
        enough = len(parsed) + 15

        def stopping(model, group):
            if len(parsed) >= enough:
                raise KeyboardInterrupt
            return parse(model, group)

        with monkeypatch.context() as patch:
            patch.setattr(text, "_conllu", stopping)
            with pytest.raises(KeyboardInterrupt):
                work()
        assert lexicon.harvested(BEANS) is None
        work()

    twice(lambda: lexicon.import_text(texts, model=MODEL, sample=1500))
    twice(lambda: lexicon.harvest(BEANS))
    assert set(parsed.values()) == {1}
    assert lines(lexicon, BEANS) == lines(full, BEANS)
    assert not [*lexicon.folder.glob("sources/*/*.parsed")]


def test_a_cluster_gives_the_same(make_lexicon, lexicon, texts):
    distributed = pytest.importorskip("distributed")
    other, local = make_lexicon(), {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, silence_logs=100, **local) as cluster:
        other.import_text(texts, model=MODEL, sample=1500, scheduler=cluster.scheduler_address)
        done = other.harvest(BEANS, scheduler=cluster.scheduler_address)
    assert (done, other.find(BEANS)) == (lexicon.harvest(BEANS), lexicon.find(BEANS))


def test_an_indexed_file_is_not_counted_twice(lexicon, texts, tmp_path):
    (more := tmp_path / "more").mkdir()
    new = (write_text(tmp_path / "new", 1) / "west.txt").read_bytes()
    (more / "old.txt.gz").write_bytes(gzip.compress((texts / "south.txt").read_bytes()))
    (more / "new.txt").write_bytes(new)
    (more / "newer.txt").write_bytes(new.replace(b"\n", b"\r\n"))
    report = lexicon.import_text(more, model=MODEL, sample=300)
    assert report.skipped == {"files that are in the lexicon already": 2}
    assert lexicon.harvest(BEANS)[0].words == pytest.approx(720 * 4 / 3 * 8.6, rel=0.1)


def test_what_cannot_be_sampled(make_lexicon, texts, tmp_path):
    lexicon = make_lexicon()
    (empty := tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(InputError, match="no sentence"):
        lexicon.import_text(empty, model=MODEL, sample=10)
    with pytest.raises(InputError, match="whole number above 0"):
        lexicon.import_text(texts, model=MODEL, sample=0.5)
    report = lexicon.import_text(texts / "west.txt", model=MODEL, sample=10**6)
    assert "indexed words" not in report.read
    assert not [*lexicon.folder.glob("sources/*/*.text")]


def test_a_long_parse_is_announced_before_it_begins(cli, tmp_path):
    with (long := tmp_path / "long.txt").open("wb") as stream:
        stream.truncate(1 << 36)
    token = progress.shown.set(True)
    said = cli("import", "text", long, "--dialect", "absent", fails=True).err
    progress.shown.reset(token)
    assert re.match(r"Parsing this text will take about \d+ hours here. With --sample", said)


def index_of(folder, written):
    (file := folder / "text.txt").write_text(written, "utf-8")
    asked = indexed_text.SampledText(1, Documents(), MODEL, None, None, None)
    indexed_text._index([file], folder, asked, {})
    return TextIndex(folder)


@given(st.lists(st.sampled_from([*"aÉж語.!?。»- \n", ". The", "Mr. ", "\n\n"])).map("".join))
def test_the_index_keeps_every_paragraph_whole(tmp_path_factory, written):
    index, kept = index_of(folder := tmp_path_factory.mktemp("index"), f"a {written}"), {}
    for place, _, sentence in index.read(range(index.firsts[-1])):
        kept[place] = kept.get(place, "") + sentence
    assert kept == dict(text.paragraphs(folder / "text.txt"))


@pytest.mark.parametrize(
    ("code", "form", "holding", "lacking"),
    [
        (
            "it",
            "prendere una decisione",
            "Presero le DECISIONI. Va prendendosi quella decisione. L'ha presa, la decision.",
            "Prese il treno. Fu una decisione.",
        ),
        ("it", "farcela", "Vuole farcela. Non ce la fece.", "Vuole farlo. Ce la vide."),
        (
            "de",
            "den Wagen anhalten",
            "Er hielt den Wagen an. Ohne den Wagen anzuhalten. Der angehaltene Wagen.",
            "Er hielt den Wagen. Er kam ohne Wagen an.",
        ),
        ("en", "give the go-ahead", "They gave the go-ahead.", "They gave up."),
    ],
)
def test_the_index_finds_every_form(make_lexicon, tmp_path, code, form, holding, lacking):
    lexicon = make_lexicon(code)
    index = index_of(tmp_path, f"{holding} {lacking}")
    index.arrays["sample"] = index.arrays["sample"][:0]
    entry, view = lexicon.analyse(form), lexicon._parts[Resources].of()
    words = SoughtForms(index, (), view.rules).words(entry, *view.corpora.templates([entry]))
    found = index.read(index.unparsed_with(words).tolist())
    assert "".join(sentence for *_, sentence in found).strip() == holding


@pytest.mark.parametrize("command", ["find", "profile", "score", "compare"])
def test_each_screen_says_how_much_text_was_searched(lexicon, cli, command):
    asked = (command, BEANS, *[ICE] * (command == "compare"))
    assert f"words was searched for '{BEANS}'" in " ".join(cli(*asked).err.split())
    lexicon.harvest(BEANS)
    said = " ".join(cli(*asked).err.split())
    assert "of them harvested" in said and f"searched for '{BEANS}'" not in said


def test_a_verbs_form_is_sought_though_the_dictionary_has_it_as_another_word():
    forms = SoughtForms(None, (), language("fr"))
    assert {"battant", "fermé", "lève", "fondait"} <= {
        form for verb in ("battre", "fermer", "lever", "fondre") for form in forms._conjugated(verb)
    }
