"""The kept matches of entries give what matching gives, whatever has been edited since."""

import random

import pytest
from treebank import active, everyday, write

from phraseo import Selection
from phraseo.errors import PhraseoError

FORMS = ("take a stand", "take the stand", "take stand", "take a walk", "take one's walk")


@pytest.fixture
def prepared(lexicon, tmp_path):
    kinds = ("a", "the", "the", "", "his")
    sentences = [active("take", noun, kind) for noun in ("stand", "walk") for kind in kinds]
    lexicon.import_corpus(write(tmp_path, [*sentences, *everyday()]))
    for form in FORMS[::3]:
        lexicon.add(form)
    lexicon.add("take the stand")
    lexicon.prepare()
    assert list((lexicon.folder / "derived").glob("lines-en.*"))
    return lexicon


@pytest.mark.parametrize("seed", range(4))
def test_kept_lines_follow_edits(prepared, seed):
    chance, matched = random.Random(seed), Selection(corpus="corpus")
    steps = (
        prepared.add,
        prepared.remove,
        lambda form: prepared.edit(form, status=chance.choice(["rejected", "approved"])),
        lambda form: prepared.edit(form, definition="To do something."),
        lambda form: [prepared.label(form, m.line, "literal") for m in prepared.find(form)[:1]],
        lambda _: prepared.undo(),
    )
    done = 0
    for _ in range(15):
        try:
            chance.choice(steps)(chance.choice(FORMS))
        except PhraseoError:
            continue
        done += 1
        for entry in prepared.entries():
            lines = prepared.find(entry, matched)
            assert (prepared.find(entry), prepared.count(entry)) == (lines, len(lines)), entry.form
    assert done > 3


def test_an_entry_gets_back_the_lines_of_a_removed_rival(prepared):
    assert prepared.count("take a stand") == 3
    prepared.remove("take the stand")
    assert prepared.count("take a stand") == 5


def test_a_new_corpus_is_counted_at_once(prepared, tmp_path):
    prepared.import_corpus(write(tmp_path, [active("take", "walk", "a", subject="We")], "more"))
    assert prepared.count("take a walk") == prepared.count("take + walk") == 6
    assert len(prepared.find("take + walk")) == 6
