import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from phraseo import PhraseoError
from phraseo.errors import ConflictError, InputError, NotFoundError
from phraseo.model.lines import Selection

BEANS = "spill the beans"
SUBJECTS = ("Ada", "Ben", "Cleo", "Dan", "Ada")


def sentence(number, subject, noun="beans"):
    words = [
        (subject, subject, "PROPN", "_", 2, "nsubj"),
        ("spilled", "spill", "VERB", "Tense=Past", 0, "root"),
        ("the", "the", "DET", "Definite=Def", 4, "det"),
        (noun, noun[:-1], "NOUN", "Number=Plur", 2, "obj"),
        (".", ".", "PUNCT", "_", 2, "punct"),
    ]
    rows = (
        f"{n}\t{form}\t{lemma}\t{upos}\t_\t{features}\t{head}\t{relation}\t_\t_\n"
        for n, (form, lemma, upos, features, head, relation) in enumerate(words, 1)
    )
    return f"# sent_id = s{number}\n{''.join(rows)}\n"


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "tales.conllu"
    text = "".join(sentence(n, subject) for n, subject in enumerate(SUBJECTS, 1))
    path.write_text(text + sentence(6, "Eve", "secrets"), "utf-8")
    return path


@pytest.fixture(autouse=True)
def filled(lexicon, corpus):
    lexicon.import_corpus(corpus)
    lexicon.add(BEANS, definition="to tell a secret")
    lexicon.edit(BEANS, definition="to confess")


def give(lexicon, annotator, *labels, expression=BEANS, **details):
    with lexicon.acting_as(annotator):
        for number, label in enumerate(labels, 1):
            if label:
                lexicon.label(expression, f"s{number}", label, **details)


def standing(lexicon):
    return [(j.expression, j.sentence_id, j.annotator, j.label) for j in lexicon.judgements()]


def test_the_queue_is_blind_and_keeps_its_order(lexicon):
    give(lexicon, "ann", "literal", "false", note="on the floor")
    with lexicon.acting_as("bo"):
        first = lexicon.turn(BEANS)
        assert (first.position, first.total, first.done) == (1, 5, 0)
        assert first.own is None and first.match.label is None
        assert first.match.after.startswith("Ben spilled")
        lexicon.label(BEANS, first.match.line, "idiomatic", sense=2, note="a\nconfession")
        assert lexicon.turn(BEANS).position == 2
        back = lexicon.turn(BEANS, first.match.line)
        assert (back.position, back.done, back.match.label) == (1, 1, None)
        assert (back.own.label, back.own.sense, back.own.note) == ("non-literal", 2, "a confession")
        for position in (0, 6):
            with pytest.raises(NotFoundError, match="has 5 uses"):
                lexicon.turn(BEANS, position)
        give(lexicon, "bo", *["both"] * 5)
        assert lexicon.turn(BEANS).position == 5


@pytest.mark.parametrize("order", ["random", "uncertain"])
def test_other_orders_hold_every_use_once(lexicon, order):
    lines = [lexicon.turn(BEANS, at, order=order).match for at in range(1, 6)]
    assert len({line.line for line in lines}) == 5
    assert all(line.predicted is None for line in lines)
    if order == "uncertain":
        sure = {line.line: line.confidence for line in lexicon.find(BEANS, predict=True)}
        assert [sure[line.line] for line in lines] == sorted(sure.values())


def test_examples_outside_the_statistics_can_be_labelled(make_lexicon, corpus):
    lexicon = make_lexicon()
    lexicon.import_corpus(corpus, statistics=False)
    lexicon.add(BEANS)
    lexicon.label(BEANS, lexicon.turn(BEANS, 2).match.line, "literal")
    assert [line.sentence_id for line in lexicon.labelled(BEANS)] == ["s2"]


def test_history_and_withdrawal(lexicon, cli):
    for label in ("literal", "both", "none"):
        cli("label", BEANS, "s1", label, "--annotator", "ann")
    history = cli("labels", BEANS, "s1", "--format", "json").json
    assert [row["label"] for row in history] == [None, "both", "literal"]
    assert "no labels" in cli("labels").err
    assert "no line 's6'" in cli("label", BEANS, "s6", "literal", fails=True).err


def test_agreement_disputes_and_adjudication(lexicon, cli, tmp_path):
    assert "two annotators" in cli("evaluate", "agreement").err
    give(lexicon, "ann", "literal", "literal", "idiomatic", "idiomatic", "both")
    give(lexicon, "bo", "literal", "idiomatic", "idiomatic", "idiomatic")
    (dispute,) = lexicon.disputes()
    assert [dispute.text[a:b] for a, b in dispute.spans if a > 12] == ["beans"]
    assert cli("disputes", "--format", "json").json[0]["labels"] == {
        "ann": "literal",
        "bo": "non-literal",
    }
    assert lexicon.count(BEANS) == 4
    cli("label", BEANS, "s2", "literal", "--adjudicate", "--annotator", "ed")
    assert lexicon.count(BEANS) == 3 and not lexicon.disputes()
    assert lexicon.disputes(settled=True)[0].adjudication.annotator == "ed"
    (row,) = cli("evaluate", "agreement", "--format", "json").json
    assert (row["annotators"], row["items"], row["observed"]) == (["ann", "bo"], 4, 0.75)
    assert (row["kappa"], row["alpha"]) == pytest.approx((0.5, 8 / 15))
    cli("export", "annotations", "-o", tmp_path / "all.tsv")
    outside = cli("evaluate", "agreement", tmp_path / "all.tsv", "--format", "json", on=tmp_path)
    assert outside.json == [row]
    give(lexicon, "cy", "literal")
    everyone, _, pair, _ = lexicon.agreement(BEANS)
    assert everyone.annotators == ("ann", "bo", "cy") and everyone.kappa is None
    assert (pair.observed, pair.kappa, pair.alpha) == (1, None, None) and "one label" in pair.reason


def test_agreement_between_two_peoples_own_tables(lexicon, tmp_path):
    (tmp_path / "a.csv").write_text("id;label\n1;yes\n2;no\n3;\n", "utf-8")
    (tmp_path / "b.tsv").write_text("Item\tLabel\n2\tNo\n1\tyes\n3\tno\n", "utf-8")
    (found,) = lexicon.table_agreement(tmp_path / "a.csv", tmp_path / "b.tsv")
    assert (found.annotators, found.items, found.kappa) == (("a", "b"), 2, 1)


def test_labels_outlive_their_corpus(lexicon, corpus, tmp_path):
    give(lexicon, "ann", None, None, None, None, "literal")
    lexicon.remove_source("tales")
    assert lexicon.export_annotations(tmp_path / "kept.tsv") == 1
    with pytest.raises(NotFoundError, match="Import their corpus"):
        lexicon.export_annotations(tmp_path / "kept.cupt")
    assert not (tmp_path / "kept.cupt").exists()
    lexicon.import_corpus(corpus, name="again")
    assert [line.sentence_id for line in lexicon.find(BEANS, Selection(label="literal"))] == ["s5"]


@pytest.mark.parametrize("format", ["tsv", "csv", "cupt"])
def test_round_trip_before_the_corpus(lexicon, make_lexicon, corpus, tmp_path, format):
    give(lexicon, "ann", None, "literal", None, None, "idiomatic", sense=2, note='=1, "é"')
    give(lexicon, "ed", None, "false", adjudicate=True)
    path, other = tmp_path / f"labels.{format}", make_lexicon()
    lexicon.export_annotations(path)
    other.add(BEANS, definition="one")
    other.edit(BEANS, definition="two")
    report = other.import_annotations(path)
    assert report.read["labels"] == 3 and not report.skipped
    assert [vars(j) | {"entry_id": ""} for j in other.judgements()] == [
        vars(j) | {"entry_id": ""} for j in lexicon.judgements()
    ]
    assert other.import_annotations(path).unchanged
    other.import_corpus(corpus)
    assert [(m.sentence_id, m.label) for m in other.labelled(BEANS)] == [
        ("s2", "false"),
        ("s5", "non-literal"),
    ]


def test_cupt_marks_idiomatic_uses_and_is_a_corpus(lexicon, make_lexicon, tmp_path):
    give(lexicon, "ann", "idiomatic", "literal")
    lexicon.export_annotations(path := tmp_path / "out.cupt")
    lines = path.read_text("utf-8").splitlines()
    codes = [line.split("\t")[10] for line in lines if line[:1].isdigit()]
    assert codes[1].startswith("1:") and codes[3] == "1" and set(codes[5:]) == {"*"}
    other = make_lexicon()
    assert other.import_annotations(path).read == {"labels": 2, "new entries": 1}
    other.import_corpus(path)
    assert other.count(BEANS) == 1
    path.write_text("\n".join(x for x in lines if "# annotation" not in x) + "\n", "utf-8")
    lexicon.import_annotations(path, annotator="parseme")
    assert (BEANS, "s1", "parseme", "non-literal") in standing(lexicon)


def test_an_import_overwrites_only_when_told(lexicon, cli, tmp_path):
    give(lexicon, "ann", "literal")
    path = tmp_path / "sheet.csv"
    path.write_text(f"Expression;Sentence_ID;Label\n{BEANS};s1;both\n{BEANS};s2;meta\n", "utf-8")
    assert "--replace" in cli("import", "annotations", path, "--annotator", "ann").err
    assert [j.label for j in lexicon.judgements()] == ["literal", "meta-linguistic"]
    cli("import", "annotations", path, "--annotator", "ann", "--replace")
    assert [j.label for j in lexicon.label_history(BEANS, "s1")] == ["both", "literal"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{BEANS}\t\ts2\tlitteral\t", "Did you mean 'literal'"),
        (f"{BEANS}\tabc\t\tliteral\t", "no line id"),
        (f"{BEANS}\t\ts9\tliteral\t", "no line 's9'"),
        (f"{BEANS}\t\t\tliteral\t", "not named"),
        (f"{BEANS}\t\ts2\tliteral\t0", "sense '0'"),
        ("\t\ts2\tliteral\t", "expression is missing"),
    ],
)
def test_a_bad_row_changes_nothing(lexicon, tmp_path, row, cause):
    good = "spill the secrets\t\ts6\tliteral\t"
    path = tmp_path / "bad.tsv"
    path.write_text(f"expression\tline\tsentence_id\tlabel\tsense\n{good}\n{row}\n", "utf-8")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        lexicon.import_annotations(path)
    assert not lexicon.judgements() and lexicon.entry_count() == 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from(["line", "label", "sense", "note", "when", "language", "entry_id"]),
        st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n"), max_size=12),
        max_size=2,
    )
)
def test_any_cell_is_read_or_refused(lexicon, tmp_path, cells):
    row = {"expression": BEANS, "sentence_id": "s1", "label": "both"} | cells
    path = tmp_path / "any.tsv"
    path.write_text("\t".join(row) + "\n" + "\t".join(row.values()) + "\n", "utf-8")
    with contextlib.suppress(PhraseoError):
        lexicon.import_annotations(path, replace=True)
    assert {(j.sentence_id, j.label) for j in lexicon.judgements()} <= {("s1", "both")}


def test_labels_follow_a_merge_and_its_undoing(lexicon):
    other = lexicon.add("spill someone's beans").form
    match = lexicon.find(BEANS)
    give(lexicon, "ann", "both")
    with lexicon.acting_as("ann"):
        lexicon.label(other, match[0], "false")
        lexicon.label(other, match[1], "literal")
    before = standing(lexicon)
    lexicon.merge(BEANS, other)
    merged = [(BEANS, "s1", "ann", "both"), (BEANS, "s2", "ann", "literal")]
    assert standing(lexicon) == merged and lexicon.count(BEANS) == 4
    undoing = lexicon.undo()
    assert standing(lexicon) == before
    redoing = lexicon.undo(undoing.change)
    assert standing(lexicon) == merged
    give(lexicon, "ann", None, "unclear")
    lexicon.undo(redoing.change)
    assert (other, "s2", "ann", "unclear") in standing(lexicon) and len(standing(lexicon)) == 3


def test_labels_follow_their_sense_in_a_split(lexicon):
    give(lexicon, "ann", "idiomatic", sense=1)
    give(lexicon, "ann", None, "idiomatic", sense=2)
    give(lexicon, "bo", None, "both", "literal")
    before = lexicon.judgements()
    _, new = lexicon.split(BEANS, "spill one's beans", [2])
    moved = [(j.annotator, j.sentence_id, j.sense) for j in lexicon.judgements(new)]
    assert moved == [("ann", "s2", 1), ("bo", "s2", None)]
    undoing = lexicon.undo()
    assert lexicon.judgements() == before
    redoing = lexicon.undo(undoing.change)
    lexicon.label(new.id, lexicon.turn(BEANS, 4).match, "both")
    with pytest.raises(ConflictError, match="annotated"):
        lexicon.undo(redoing.change)
    assert len(lexicon.judgements(new.id)) == 3


def test_an_annotated_entry_outlives_its_source(lexicon, tmp_path):
    (path := tmp_path / "list.txt").write_text("spill the secrets\nkick the bucket\n", "utf-8")
    lexicon.import_entries(path)
    lexicon.label("spill the secrets", "s6", "literal")
    lexicon.remove_source("list")
    assert [entry.form for entry in lexicon.entries()] == [BEANS, "spill the secrets"]
