"""What must hold for every entry of the English lexicon, on the research data."""

import re

import pytest

from phraseo import Lexicon

pytestmark = pytest.mark.whole_lexicon


@pytest.fixture(scope="module")
def english(shared, tmp_path_factory):
    with Lexicon.create(tmp_path_factory.mktemp("english"), "en") as lexicon:
        lexicon.import_wordnet(next((shared / "wordnets").glob("wordnet-3.0*")))
        lexicon.import_corpus(shared / "corpus-en")
        lexicon.import_entries(shared / "types" / "en-wiktionary-idioms.csv")
        yield lexicon


def test_one_literal_line_makes_no_variant_of_a_rare_idiom(english):
    assert [each.variant for each in english.show("hit the roof").variants] == ["hit the ceiling"]


def test_a_noun_for_a_thing_makes_no_light_verb_construction(english):
    scores = english.score(["take a train", "take a bus", "take a walk"])
    assert [each.kind for each in scores] == ["literal", "literal", "light verb"]


def test_the_parts_of_every_screen_agree_on_their_base(english):
    entries = list(english.entries())
    scores = english.score(entries)
    assert len(entries) > 7000
    assert [s.expression for s in scores if s.frequency >= 5 and s.fixedness is None] == []
    for entry, score in zip(entries, scores, strict=True):
        if score.frequency:
            article, uses = english.show(entry, variants=0), score.frequency
            sentences = " ".join((article.uses, article.varies, *article.meaning))
            named = re.findall(r"(?:^|these |, in )([\d,]+) uses?\b", sentences)
            bases = {int(each.replace(",", "")) for each in named}
            bases |= {each.uses for each in article.findings} | {article.score.frequency}
            assert bases == {uses} == {english.count(entry)}, entry.form
            assert sum(each.count for each in article.canonical_forms) <= uses, entry.form
            assert (article.literal or 0) <= uses, entry.form
