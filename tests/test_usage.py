import gzip
import random
import shutil

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from phraseo import PhraseoError, Use
from phraseo.importers.usages import read_uses

SEEN = ["spill beans", "kick bucket", "pull strings", "hit roof", "lift lid", "drop ball"]
UNSEEN = ["rock boat", "pick bone"]
KITCHEN = ["cook", "floor", "spoon", "towel", "table", "sink", "broom", "water"]
OFFICE = ["minister", "scandal", "budget", "press", "policy", "merger", "audit", "vote"]


def rows(expressions, each=16, seed=0):
    """Model-written uses: literal ones are set in a kitchen, idiomatic ones in an office."""
    chance = random.Random(seed)
    made = []
    for expression in expressions:
        verb, noun = expression.split()
        for number in range(each):
            literal = number % 3 == 0
            one, two, three = chance.sample(KITCHEN if literal else OFFICE, 3)
            text = f"The {one} would <b>{verb}</b> the <b>{noun}</b> by the {two} and {three}."
            made.append(
                [f"{noun}-{number}", expression, "literal" if literal else "idiomatic", text]
            )
    return made


@pytest.fixture
def table(tmp_path):
    def write(cells, name="uses.tsv", separator="\t"):
        path = tmp_path / name
        path.write_text("".join(separator.join(row) + "\n" for row in cells), "utf-8")
        return path

    return write


@pytest.fixture
def trained(lexicon, table):
    lexicon.train(table(rows(SEEN), "train.tsv"))
    return lexicon


def labels(cells):
    return [row[2] for row in cells]


def test_a_classifier_carries_over_to_new_uses_and_new_expressions(cli, table):
    training = cli("train", table(rows(SEEN), "train.tsv"), "--format", "json")
    assert [score["subset"] for score in training.json] == ["seen", "unseen"]
    assert "36 literal uses, 60 idiomatic uses, 6 expressions" in training.err
    test = rows(SEEN[:2] + UNSEEN, each=6, seed=1)
    found = cli("classify", table(test), "--format", "json").json
    assert [(row["id"], row["label"]) for row in found] == [(row[0], row[2]) for row in test]
    assert [row["basis"] for row in found] == ["seen"] * 12 + ["unseen"] * 12
    assert all(0.5 < row["confidence"] <= 1 for row in found)


def test_a_seen_expression_has_cues_of_its_own(lexicon, table):
    flip = {"literal": "idiomatic", "idiomatic": "literal"}

    def contrary(seed):
        return [[*row[:2], flip[row[2]], row[3]] for row in rows(["mop up"], 30, seed)]

    lexicon.train(table(rows(SEEN) + contrary(0)))
    test = contrary(1) + rows(SEEN[:1], seed=1)
    assert [each.label for each in lexicon.classify(table(test))] == labels(test)


def test_confidence_is_modest_when_the_labels_are_noise(lexicon, table):
    chance = random.Random(0)
    noise = [[*row[:2], chance.choice(["l", "i"]), row[3]] for row in rows(SEEN, 40)]
    lexicon.train(table(noise))
    found = lexicon.classify(table(rows(SEEN + UNSEEN, seed=1)))
    assert np.mean([abs(each.confidence - 0.5) for each in found]) < 0.15


def test_classifying_ignores_the_labels(trained, table):
    test = rows(SEEN[:1] + UNSEEN, each=4, seed=1)
    expected = trained.classify(table(test))
    assert trained.classify(table([[*row[:2], "anything", row[3]] for row in test])) == expected
    assert trained.classify(table([[*row[:2], row[3]] for row in test])) == expected


def test_a_seen_use_does_not_depend_on_the_other_rows(trained, table):
    test = rows(SEEN, each=4, seed=1)
    assert trained.classify(table(test[:1])) == trained.classify(table(test))[:1]


def test_one_expression_is_enough_and_leaves_others_to_the_rule(lexicon, table):
    training = lexicon.train(table(rows(SEEN[:1], 30)))
    assert [score.subset for score in training.scores] == ["seen"]
    test = rows(SEEN[:1], 6, seed=1)
    found = lexicon.classify(table(test + rows(UNSEEN[:1], 1)))
    assert [each.label for each in found[:-1]] == labels(test)
    assert found[-1].basis == "rule"


def test_a_language_with_no_file_and_no_spaces(make_lexicon, table):
    def uses(places, label):
        return [[place, "吃醋", label, f"他在{place}<b>吃</b>了<b>醋</b>。"] for place in places]

    lexicon = make_lexicon("zh")
    lexicon.train(
        table(uses(["厨房", "厨下"] * 6, "literal") + uses(["舞会", "舞厅"] * 6, "idiom"))
    )
    found = lexicon.classify([Use("a", "吃醋", "她在厨房吃醋"), Use("b", "吃醋", "她在舞会吃醋")])
    assert [(each.label, each.note) for each in found] == [("literal", None), ("idiomatic", None)]


def test_training_again_replaces_the_classifier(trained, table):
    assert trained.train(table(rows(SEEN))).unchanged
    assert not trained.train(table(rows(SEEN + UNSEEN))).unchanged
    assert [each.sizes["expressions"] for each in trained.sources("classifier")] == [8]
    trained.remove_source("classifier-en")
    assert trained.classify(table(rows(SEEN[:1], 1)))[0].basis == "rule"


def test_the_lexicons_vectors_reach_words_that_training_never_saw(lexicon, table, cli):
    sides = {"1 0": [*KITCHEN, "ladle"], "0 1": [*OFFICE, "senate"]}
    lines = [[word, *side.split()] for side, words in sides.items() for word in words]
    lexicon.import_vectors(table(lines, "toy.vec", " "))
    lexicon.train(table(rows(SEEN)))
    uses = [
        Use(word, "rock boat", f"The {word} would rock the boat by the {word}.")
        for word in ("ladle", "senate")
    ]
    kitchen, office = (
        each.confidence if each.label == "literal" else 1 - each.confidence
        for each in lexicon.classify(uses)
    )
    assert kitchen > office + 0.2
    lexicon.remove_source("toy")
    assert "'toy', which has been removed" in cli("classify", table(rows(SEEN)), fails=True).err


def test_with_no_labels_the_usual_form_is_idiomatic(cli, table):
    usual = [f"{who} blew {whose} top" for who, whose in [("I", "my"), ("He", "his")] * 4]
    other = ["Wind blew the tops off", "The top was blown away", "Nothing of the sort"]
    cells = [["Sentence", "Expression"], *([text, "blow top"] for text in usual + other)]
    outcome = cli("classify", table(cells), "--format", "json")
    assert [row["label"] for row in outcome.json[:10]] == ["idiomatic"] * 8 + ["literal"] * 2
    assert [row["id"] for row in outcome.json] == [str(number) for number in range(1, 12)]
    assert "not found" in outcome.json[10]["note"]
    assert "'train'" in outcome.err


@pytest.mark.parametrize(
    ("language", "expression", "text", "label"),
    [
        ("en", "kick the bucket", "She kicked the bucket.", "idiomatic"),
        ("en", "kick the bucket", "She kicked two buckets.", "literal"),
        ("en", "pull one's leg", "You are pulling my leg!", "idiomatic"),
        ("de", "das Handtuch werfen", "Sie warf das Handtuch.", "idiomatic"),
        ("de", "das Handtuch werfen", "Sie hat ein Handtuch geworfen.", "literal"),
        ("it", "tagliare la corda", "Ha tagliato la corda.", "idiomatic"),
        ("it", "tagliare la corda", "Ha tagliato le corde.", "literal"),
    ],
)
def test_a_lone_use_is_compared_with_the_typed_form(lexicon, language, expression, text, label):
    (found,) = lexicon.classify([Use("1", expression, text)], language=language)
    assert (found.label, found.note) == (label, None)


def test_evaluation_agrees_with_scikit_learn(trained, cli, table):
    gold = rows(SEEN[:2] + UNSEEN[:1], each=6) + rows(UNSEEN[1:], each=12)
    chance = random.Random(1)
    called = [chance.choice(["literal", "idiomatic"]) for _ in gold]
    answers = [[row[0], label] for row, label in zip(gold, called, strict=True)]
    predictions = table([["id", "label"], *answers[::-1]], "predictions.tsv")
    scores = cli("evaluate", "usage", table(gold), predictions, "--format", "json").json
    for score, part in zip(scores, [slice(None), slice(12), slice(12, None)], strict=False):
        expected = precision_recall_fscore_support(
            labels(gold)[part], called[part], pos_label="literal", average="binary"
        )
        assert [score["precision"], score["recall"], score["f1"]] == pytest.approx(expected[:3])
    right = np.split(np.equal(labels(gold), called), [6, 12, 18])
    assert scores[3]["accuracy"] == pytest.approx(np.mean([each.mean() for each in right]))
    short = table([["id", "label"], *answers[1:]], "predictions.tsv")
    assert "'beans-0'" in cli("evaluate", "usage", table(gold), short, fails=True).err


def test_a_measure_with_nothing_to_count_is_null(trained, table):
    everything, _, unseen, _ = trained.evaluate_usage(table(rows(SEEN, 3, seed=1)))
    assert (everything.f1, everything.reason) == (1, None)
    assert (unseen.f1, unseen.accuracy, unseen.reason) == (None, None, "no uses")


def test_tables_read_alike(table, tmp_path):
    cells = rows(SEEN[:1], 3)
    expected = read_uses(table(cells), labelled=True)
    header = ["ID", "Idiom", "Label", "Sentence"]
    packed = tmp_path / "uses.tsv.gz"
    packed.write_bytes(
        gzip.compress(table(cells).read_text().replace("\n", "\r\n").encode("utf-16"))
    )
    for path in (
        packed,
        table([["My uses", "", "", ""], header, *cells], "titled.tsv"),
        table([row[::-1] for row in [header, *cells]], "reversed.csv", ";"),
        table(cells, "bare.csv", ","),
    ):
        assert read_uses(path, labelled=True) == expected


@pytest.mark.parametrize("header", [[], [["id", "expression", "label", "text"]]])
def test_quotation_marks_are_text_and_rare_labels_are_not_literal(table, header):
    cells = header + rows(SEEN, 40)
    cells += [["a", "x y", "both", '" <b>x</b> y'], ["b", "x y", "", '"x" <b>y</b> "']]
    both, unlabelled = read_uses(table(cells), labelled=True)[-2:]
    assert (both.text, both.marks, both.literal) == ('" x y', ((2, 3),), False)
    assert (unlabelled.text, unlabelled.literal) == ('"x" y "', None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["9", "hit roof", "litteral", "hit the roof"], "Did you mean 'literal'?"),
        (["9", "hit roof", "literal", "<b>hit the roof"], "do not pair up"),
        (["9", "hit roof", "literal", ""], "the text is missing"),
        (["9", "hit roof", "literal"], "found 3 cells"),
        (["9", "hit roof", "literal", "hit", "the roof"], "found 5 cells"),
        (["9", "hit roof", "literal", "hit " * 30_000], "longer than 100,000"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(lexicon, cli, table, row, cause):
    message = cli("train", table([*rows(SEEN), row]), fails=True).err
    assert "uses.tsv, line 97" in message
    assert cause in message
    assert not lexicon.sources()


def test_too_few_labels_and_no_rows_say_what_to_do(cli, table):
    assert "there are 2 and 2" in cli("train", table(rows(SEEN[:1], 4)), fails=True).err
    assert "phraseo label" in cli("train", fails=True).err
    textless = table([["id", "expression", "label"], ["1", "hit roof", "literal"]])
    assert "no column named 'text'" in cli("classify", textless, fails=True).err
    lost = cli("classify", table([["hit roof", "Nothing of the sort"]]), "--format", "json")
    assert "mark them with <b>" in lost.json[0]["note"]
    assert "no rows" in cli("classify", table([])).err


CELL = st.lists(
    st.sampled_from(["<b>", "</b>", "hit", "roof", " ", '"', "'", "é", "_", "\t", "\0"])
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELL, CELL).map(lambda row: [*map("".join, row)]), max_size=3))
def test_any_table_gives_predictions_or_a_clear_error(trained, table, cells):
    path = table([["1", f"hit{expression}", "", f"a{text}"] for expression, text in cells])
    for rule in (False, True):
        try:
            found = trained.classify(path, rule=rule)
        except PhraseoError as error:
            assert "uses.tsv, line" in str(error)
        else:
            assert len(found) == len(cells)
            assert all(0 <= each.confidence <= 1 for each in found)


def test_an_encoder_from_a_folder(cli, table, tmp_path):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *KITCHEN, *OFFICE]

    def tiny(name, seed):
        torch.manual_seed(seed)
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
        config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=2, **sizes)
        model = transformers.BertModel(config)
        model.save_pretrained(tmp_path / name)
        (tmp_path / name / "vocab.txt").write_text("\n".join(words), "utf-8")
        return model

    tiny("first", 0)
    training = table(rows(SEEN), "train.tsv")
    cli("train", training, "--encoder", tmp_path / "first")
    test = rows(SEEN[:1] + UNSEEN, 6, seed=1)
    found = cli("classify", table(test), "--format", "json").json
    assert [row["label"] for row in found] == labels(test)

    shutil.move(tmp_path / "first", tmp_path / "moved")
    assert "--encoder" in cli("classify", table(test), fails=True).err
    moved = cli("classify", table(test), "--encoder", tmp_path / "moved", "--format", "json")
    assert moved.json == found

    other = tiny("other", 1)
    wrong = cli("classify", table(test), "--encoder", tmp_path / "other", fails=True)
    assert "not the encoder" in wrong.err
    (tmp_path / "other" / "model.safetensors").unlink()
    torch.save(other.state_dict(), tmp_path / "other" / "pytorch_model.bin")
    assert "safetensors" in cli("train", training, "--encoder", tmp_path / "other", fails=True).err
