import pytest
from cupt_samples import clause, cupt

from phraseo import Lexicon


def flat(codes):
    return " ".join(f"w{i}/w{i}/X/_/_/{code}" for i, code in enumerate(codes.split()))


@pytest.fixture
def evaluate(cli, tmp_path):
    def call(gold, system, train=None, fails=False):
        for name, sentences in (("gold", gold), ("system", system), ("train", train or [])):
            (tmp_path / f"{name}.cupt").write_text(cupt(*sentences), encoding="utf-8")
        more = ["--train", tmp_path / "train.cupt"] if train else []
        files = [tmp_path / "gold.cupt", tmp_path / "system.cupt"]
        outcome = cli("evaluate", "tagging", *files, *more, "--format", "json", fails=fails)
        return outcome.err if fails else {row["subset"]: row for row in outcome.json}

    return call


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("1:VID 2:VID 2", (0, 0, 2 / 3, 2 / 3)),
        ("1:VID 2:VID 3:VID", (1 / 3, 1 / 2, 2 / 3, 2 / 3)),
        ("1:VID;4:VID 2:VID 3:VID;4", (1 / 4, 1 / 2, 2 / 5, 2 / 3)),
    ],
)
def test_the_worked_example(evaluate, system, expected):
    row = evaluate([flat("1:VID 1 2:VID")], [flat(system)])["all"]
    names = ("mwe_precision", "mwe_recall", "token_precision", "token_recall")
    assert tuple(row[name] for name in names) == expected


def test_words_are_paired_at_best_and_not_greedily(evaluate):
    gold, system = "1:VID 1 1 1;2:VID 1;2", "1:VID;2:VID 2 1 1 1"
    assert evaluate([flat(gold)], [flat(system)])["all"]["token_recall"] == 4 / 7
    assert evaluate([flat("1:VID 1 1 2:VID 2")], [flat("1:VID 2:VID 2 2 2")])["all"][
        "token_recall"
    ] == pytest.approx(3 / 5)


def test_subsets(evaluate):
    seen = clause("make", "choice", "LVC.full")
    gold = [seen, clause("make", "choice", "LVC.full", "the"), clause("give", "sigh", "LVC.full")]
    system = [seen, clause("make", "choice", "VID", "the"), clause("give", "sigh")]
    rows = evaluate([*gold, flat("1:VPC.full")], [*system, flat("1:VPC.full")], [seen])
    assert {name: (row["gold"], row["system"], row["correct"]) for name, row in rows.items()} == {
        "all": (4, 3, 3),
        "seen": (2, 2, 2),
        "unseen": (2, 1, 1),
        "identical": (1, 1, 1),
        "variant": (1, 1, 1),
        "continuous": (1, 1, 1),
        "discontinuous": (3, 2, 2),
        "multi-token": (3, 2, 2),
        "single-token": (1, 1, 1),
        "LVC.full": (3, 1, 1),
        "VID": (0, 1, 0),
        "VPC.full": (1, 1, 1),
    }
    assert rows["VID"]["mwe_recall"] is None
    assert "no recall" in rows["VID"]["reason"]


def test_sentences_that_nobody_annotated_are_not_scored(evaluate):
    rows = evaluate([flat("1:VID 1"), flat("_ _")], [flat("1:VID 1")] * 2)
    assert rows["all"]["mwe_f"] == 1


def test_files_that_do_not_fit_are_refused(evaluate):
    one = clause("make", "choice", "LVC.full")
    assert "ends after sentence 1" in evaluate([one, one], [one], fails=True)
    assert "line 4: the words differ" in evaluate([one], [clause("make", "cake")], fails=True)
    assert "no expression is annotated" in evaluate([flat("_ _")], [flat("* *")], fails=True)


def test_it_needs_no_lexicon(tmp_path):
    (file := tmp_path / "a.cupt").write_text(cupt(flat("1:VID 1")), encoding="utf-8")
    assert Lexicon.evaluate_tagging(file, file)[0].token_f == 1
