"""Variants: their order, their wording, the editors' decisions, and families."""

import csv
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from treebank import A, active, everyday, write

from phraseo import ConflictError, InputError
from phraseo.lexicon.variants.families import Families
from phraseo.web.app import create_app

ROOF, CEILING = "hit the roof", "hit the ceiling"
SETS = Path(__file__).parents[1] / "benchmarks" / "variants"
DEFINED = {
    ROOF: "To become very angry.",
    CEILING: "To become very angry.",
    "hit the road": "To begin a journey.",
    "hit the bottle": "To drink too much alcohol.",
    "lose one's cool": "To become upset; to lose one's temper.",
    "lose one's temper": "To become upset or annoyed.",
    "lose one's way": "To stray from a path.",
    "beat about the bush": "To avoid a difficult topic.",
    "beat around the bush": "To avoid talking about a topic.",
    "blow one's own trumpet": "To boast of oneself.",
    "blow one's trumpet": "To boast of oneself.",
    "toot one's own horn": "To boast of oneself.",
    "flog a dead horse": "To waste effort on a settled matter.",
    "beat a dead horse": "To waste effort on a matter that is settled.",
    "take a walk": "To go out on foot.",
    "take a bullet": "To be shot in the place of another.",
    "the last straw": "The trouble that ends one's patience.",
    "the final straw": "The trouble that ends one's patience.",
}


@pytest.fixture
def idioms(lexicon, tmp_path):
    uses = [active("hit", "roof")] * 12 + [active("hit", "ceiling")] * 3
    uses += [active("hit", "wall", subject="It")] * 20 + [
        active("hit", "ball", "a", subject="We")
    ] * 9
    uses += [active("hit", "ball", subject="We")] * 2 + [
        active("paint", n) for n in ("roof", "wall", "ceiling")
    ]
    lexicon.import_corpus(write(tmp_path, everyday() + uses))
    for form, definition in DEFINED.items():
        lexicon.add(form, definition=definition)
    return lexicon


def offered(lexicon, expression):
    return [(each.variant, each.kind) for each in lexicon.show(expression).variants]


def queued(lexicon):
    return [{each.expression, each.variant} for each in lexicon.variant_queue(limit=0)]


def test_confirmed_come_first_then_likely_then_substitutions(cli, idioms):
    idioms.add("go through the roof", links=[f"variant={ROOF}"])
    rows = cli("variants", ROOF, "--limit", "0", "--format", "json").json
    assert [(row["variant"], row["kind"], row["frequency"]) for row in rows[:2]] == [
        ("go through the roof", "confirmed", 0),
        (CEILING, "likely", 3),
    ]
    assert rows[1]["pmi"] > 0 and "like definitions" in rows[1]["reasons"]
    assert {row["kind"] for row in rows[2:]} == {"substitution"}
    assert "hit the wall" in [row["variant"] for row in rows[2:]]
    confidences = [row["confidence"] for row in rows if row["confidence"] is not None]
    assert confidences == sorted(confidences, reverse=True)
    out = cli("variants", ROOF).out
    assert out.index(CEILING) < out.index("Substitutions") < out.index("hit the wall")


def test_every_kind_of_change_is_found_and_comes_first(idioms):
    for expression, variant in (
        ("flog a dead horse", "beat a dead horse"),
        ("lose one's cool", "lose one's temper"),
        ("the last straw", "the final straw"),
        ("beat about the bush", "beat around the bush"),
        ("blow one's trumpet", "blow one's own trumpet"),
    ):
        assert idioms.variants(expression)[0].variant == variant
    first = {each.variant for each in idioms.variants("blow one's own trumpet", limit=2)}
    assert first == {"blow one's trumpet", "toot one's own horn"}


def test_an_article_offers_what_the_list_calls_likely_or_says_none(cli, idioms):
    for form in DEFINED:
        listed = [(r.variant, r.kind) for r in idioms.variants(form) if r.kind != "substitution"]
        assert offered(idioms, form) == listed
    shown = cli("show", ROOF).out
    assert f"likely: {CEILING} (3)" in shown and "hit the wall" not in shown
    assert "none found" in cli("show", "hit the road").out
    assert "none found" in cli("variants", "hit the road").out


def test_a_count_is_that_of_the_wording_and_opens_its_lines(cli, idioms):
    rows = {each.variant: each for each in idioms.variants(ROOF)}
    assert (rows["hit a ball"].frequency, rows["hit a ball"].pair_frequency) == (9, 11)
    assert "hit the ball" not in rows
    for each in rows.values():
        assert len(idioms.variant_lines(ROOF, each.variant)) == each.frequency
    assert len(cli("variants", ROOF, "--lines", CEILING, "--format", "json").json) == 3


def test_a_wording_with_a_slot_counts_only_lines_that_fill_it(lexicon, tmp_path):
    def giving(verb):
        hand = f"{A.format(5)} hand//NOUN/2/obj"
        return f"They//PRON/2/nsubj {verb}//VERB/0/root her//PRON/2/iobj {hand}"

    uses = [giving("lend"), giving("give")] * 2 + [active("put", "hand", "a")] * 9
    lexicon.import_corpus(write(tmp_path, uses))
    found = {each.variant: each.frequency for each in lexicon.variants("lend someone a hand")}
    assert (found["give someone a hand"], found.get("put someone a hand", 0)) == (2, 0)


def test_no_article_is_put_beside_another_determiner(lexicon, tmp_path):
    lexicon.import_corpus(write(tmp_path, [active("sing", "song", "a")] * 9))
    assert [each.variant for each in lexicon.variants("sing another tune")] == ["sing another song"]


def test_a_lemma_that_a_parser_made_up_is_no_variant(lexicon, tmp_path):
    def clutching(lemma):
        return f"He//PRON/2/nsubj clutches/{lemma}/VERB/0/root straws/straw/NOUN/2/obj/Number=Plur"

    uses = [clutching("clutch")] * 9 + [clutching("clutche")] * 2
    lexicon.import_corpus(write(tmp_path, [*uses, active("grasp", "straw", "", plural=True)]))
    judged = [each.variant for each in lexicon.variants("clutch straws") if each.confidence]
    assert judged == ["grasp straws"]


def test_a_linked_variant_is_counted_apart(cli, idioms):
    cli("variants", ROOF, "--accept", CEILING)
    assert offered(idioms, ROOF) == [(CEILING, "confirmed")]
    assert offered(idioms, CEILING) == [(ROOF, "confirmed")]
    assert (idioms.count(ROOF), idioms.count(CEILING)) == (12, 3)
    assert "hit the roof 12 / ceiling 3" in cli("show", ROOF).out
    idioms.undo()
    assert offered(idioms, ROOF) == [(CEILING, "likely")]


def test_a_joined_variant_is_counted_with_the_entry(cli, idioms):
    cli("variants", ROOF, "--accept", CEILING, "--together")
    entry = idioms.entry(CEILING)
    assert (entry.form, idioms.count(entry)) == ("hit the roof/ceiling", 15)
    assert idioms.show(entry).family == "hit the roof 12 / ceiling 3"
    joined = idioms.accept_variant("blow one's trumpet", "blow one's own trumpet", together=True)
    assert joined.form == "blow one's (own) trumpet"
    with pytest.raises(InputError, match="more than one word"):
        idioms.accept_variant("hit the road", "take a walk", together=True)
    with pytest.raises(ConflictError, match="alternative"):
        idioms.reject_variant(entry, CEILING)


@pytest.mark.parametrize(
    ("code", "form", "variant", "joined", "listed"),
    [
        ("en", "make a mistake", "make an error", "make a mistake/error", "make an error"),
        ("en", "lend an ear", "give ear", "lend/give (an) ear", "give (an) ear"),
        ("en", "make a plan", "lay the plan", "make/lay a/the plan", "lay a/the plan"),
        ("it", "chinare il capo", "chinare la testa", "chinare il capo/testa", "chinare la testa"),
        (
            "it",
            "venire al mondo",
            "venire alla terra",
            "venire al mondo/terra",
            "venire alla terra",
        ),
    ],
)
def test_forms_with_other_articles_are_joined(make_lexicon, code, form, variant, joined, listed):
    lexicon = make_lexicon(code)
    lexicon.add(form)
    entry = lexicon.accept_variant(form, variant, together=True)
    assert (entry.form, lexicon.entry(variant).id) == (joined, entry.id)
    assert lexicon.variant_verdict(entry.id, variant) == "join"
    assert offered(lexicon, entry) == [(listed, "confirmed")]


def test_a_rejected_variant_does_not_return(cli, idioms, tmp_path):
    assert {ROOF, CEILING} in queued(idioms)
    for wording in (CEILING, "hit the wall"):
        cli("variants", ROOF, "--reject", wording)
    idioms.edit(ROOF, note="An edit, and a new source.")
    (tmp_path / "list.csv").write_text(f"expression,definition\n{ROOF},To rage.\n", "utf-8")
    idioms.import_entries(tmp_path / "list.csv")
    assert not {CEILING, "hit the wall"} & {each.variant for each in idioms.variants(ROOF)}
    assert offered(idioms, CEILING) == [] and {ROOF, CEILING} not in queued(idioms)
    assert idioms.entry(CEILING).status == "draft"
    idioms.accept_variant(ROOF, CEILING)
    assert offered(idioms, ROOF) == [(CEILING, "confirmed")]


def test_mistakes_are_explained_and_change_nothing(cli, idioms):
    before = idioms.history()
    assert "itself" in cli("variants", ROOF, "--accept", ROOF, fails=True).err
    assert "either" in cli("variants", fails=True).err
    assert "--accept" in cli("variants", ROOF, "--together", fails=True).err
    cli("variants", ROOF, "--accept", " ", fails=True)
    cli("variants", ROOF, "--accept", CEILING, "--reject", CEILING, fails=True)
    assert idioms.history() == before


def test_entries_with_opposite_definitions_are_no_variants(lexicon):
    def confidence():
        rows = lexicon.variants("go into fashion")
        return next(row.confidence for row in rows if row.variant == "come into fashion")

    lexicon.add("go into fashion", definition="To meet with general favour.")
    lexicon.add("come into fashion", definition="To meet with general favour.")
    alike = confidence()
    lexicon.edit("go into fashion", sense=1, definition="To not meet with general favour.")
    assert confidence() < 0.5 < alike


def test_the_queue_has_each_pair_once_and_follows_decisions(cli, idioms):
    rows = cli("variants", "--all", "--format", "json").json
    pairs = [frozenset((row["expression"], row["variant"])) for row in rows]
    assert len(set(pairs)) == len(pairs) > 2 and {ROOF, CEILING} in pairs
    assert [row["confidence"] for row in rows] == sorted(r["confidence"] for r in rows)[::-1]
    idioms.accept_variant(CEILING, ROOF)
    assert set(map(frozenset, queued(idioms))) == set(pairs) - {frozenset((ROOF, CEILING))}


def test_duplicates_open_the_queue_and_can_be_joined(make_lexicon):
    italian = make_lexicon("it")
    for form in ("fare parte", "far parte", "fare la parte", "prendere parte"):
        italian.add(form)
    first, *others = italian.variant_queue()
    assert (first.expression, first.variant, first.kind) == ("fare parte", "far parte", "duplicate")
    assert "duplicate" not in [each.kind for each in others]
    italian.accept_variant("fare parte", "far parte", together=True)
    assert [e.form for e in italian.entries()] == ["fare la parte", "fare parte", "prendere parte"]


def test_a_family_holds_no_entry_that_only_shares_a_frame(cli, idioms):
    assert idioms.family("take a walk") == []
    assert "hit the roof 12 / ceiling? 3" in cli("graph", "family", ROOF).out
    idioms.accept_variant(ROOF, CEILING)
    assert idioms.families()[0].schema == "hit the roof 12 / ceiling 3"


@pytest.mark.parametrize("form", ["tei", "dmlex", "turtle", "html"])
def test_exports_have_the_family_that_is_confirmed_and_published(cli, idioms, tmp_path, form):
    def exported():
        path, more = tmp_path / "out", ["--frequency"] * (form == "html")
        cli("export", form, "-o", path, "--query", "status:approved", *more)
        files = path.rglob("*.html") if path.is_dir() else [path]
        return " ".join(each.read_text("utf-8") for each in files)

    idioms.edit(ROOF, status="approved")
    assert "hit the roof 12" not in exported()
    idioms.accept_variant(ROOF, "hit the wall")
    idioms.accept_variant(ROOF, CEILING)
    text = exported()
    assert "hit the roof 12 / wall 20" in text and "ceiling" not in text
    assert any(CEILING in gap.problem for gap in idioms.unfinished("status:approved"))


def test_sparql_follows_a_family_at_both_ends(idioms):
    query = "SELECT ?family { ?entry phr:family ?family }"
    assert not idioms.sparql(query).rows
    idioms.edit(CEILING, links=[f"variant={ROOF}"])
    assert len(idioms.sparql(query).rows) == 2


def test_discover_puts_variants_together(idioms):
    found = idioms.discover(verb="hit", min_frequency=3, known=True, limit=0)
    forms = [each.expression for each in found]
    (follower,) = (each for each in found if each.variant_of)
    assert {follower.expression, follower.variant_of} == {ROOF, CEILING}
    assert forms.index(follower.expression) == forms.index(follower.variant_of) + 1


def test_the_pages_and_the_api(idioms):
    web = TestClient(create_app(idioms), base_url="http://localhost")
    panel, substitutions = web.get("/variants", params={"q": ROOF}).text.split("<h2>Substitutions")
    assert CEILING in panel and "hit the wall" not in panel and "hit the wall" in substitutions
    assert "3 lines" in web.get("/variants/lines", params={"q": ROOF, "variant": CEILING}).text
    assert CEILING in web.get("/triage/variants").text
    web.post("/api/variants/reject", json={"expression": ROOF, "variant": CEILING})
    assert CEILING not in json.dumps(web.get("/api/variants/queue").json())
    assert "None found" in web.get("/variants", params={"q": ROOF}).text


@pytest.mark.parametrize("code", ["en", "it"])
def test_no_expression_of_a_test_set_is_fitted_on(code):
    def read(name):
        with (SETS / f"{code}-{name}.tsv").open(encoding="utf-8") as stream:
            return list(csv.DictReader(stream, delimiter="\t"))

    fitted = {w for row in read("fit") for w in (row["expression"], *row["variants"].split("; "))}
    assert not fitted & {row["expression"] for row in read("test")}


def test_accepting_neither_publishes_nor_withdraws_by_the_way(idioms):
    idioms.edit(CEILING, status="rejected")
    with pytest.raises(ConflictError, match="rejected entry"):
        idioms.accept_variant(ROOF, CEILING)
    idioms.edit(CEILING, status="approved")
    with pytest.raises(ConflictError, match="is approved"):
        idioms.accept_variant(ROOF, CEILING, together=True)
    with pytest.raises(InputError, match="inflection"):
        idioms.accept_variant(ROOF, "hits the roof")
    joined = idioms.accept_variant(CEILING, ROOF, together=True)
    assert [sense.definition for sense in joined.senses] == [DEFINED[ROOF]]
    with pytest.raises(ConflictError, match="count as"):
        idioms.accept_variant(joined, ROOF)
    joined = idioms.accept_variant("lose one's temper", "lose your rag", together=True)
    assert joined.form == "lose one's temper/rag"


def test_a_rejection_holds_for_a_wording_that_becomes_an_entry(idioms):
    idioms.remove(CEILING)
    idioms.reject_variant(ROOF, CEILING)
    idioms.add(CEILING, definition=DEFINED[CEILING])
    assert ROOF not in [row.variant for row in idioms.variants(CEILING) if row.confidence]


def test_a_confirmed_variant_has_one_count(idioms, tmp_path):
    more = [active("hit", "ceiling", subject="We")] * 9 + [active("hit", "ceiling", plural=True)]
    idioms.import_corpus(write(tmp_path, more, "more"))
    idioms.accept_variant(ROOF, CEILING)
    counts = {idioms.variants(ROOF)[0].frequency, idioms.variant_count(ROOF, CEILING)}
    assert counts == {idioms.family(ROOF)[0].frequency} == {idioms.count(CEILING)} == {13}


def test_a_likely_variant_that_is_an_entry_has_the_count_of_that_entry(idioms, tmp_path):
    more = [active("hit", "ceiling", subject="We")] * 9 + [active("hit", "ceiling", plural=True)]
    idioms.import_corpus(write(tmp_path, more, "more"))
    (row,) = idioms.show(ROOF).variants
    assert (row.variant, row.kind, row.frequency) == (CEILING, "likely", 13)
    assert idioms.variant_count(ROOF, CEILING) == idioms.count(CEILING) == 13
    (each,) = (each for each in idioms.variant_queue(limit=0) if each.variant in (ROOF, CEILING))
    assert each.frequency == idioms.count(each.variant)


def test_a_word_that_many_lines_add_gives_a_variant(lexicon, tmp_path):
    def putting(*adjective):
        noun = 4 + len(adjective)
        return " ".join(
            [
                f"They//PRON/2/nsubj set//VERB/0/root their//PRON/{noun}/nmod:poss/Poss=Yes",
                *(f"{word}//ADJ/{noun}/amod" for word in adjective),
                f"affairs/affair/NOUN/2/obj/Number=Plur in//ADP/{noun + 2}/case order//NOUN/2/obl",
            ]
        )

    uses = [putting("own")] * 12 + [putting()] * 9 + [putting("foreign")] * 2
    lexicon.import_corpus(write(tmp_path, everyday() + uses))
    first = lexicon.variants(lexicon.add("set one's affairs in order", definition="To tidy."))[0]
    assert (first.variant, first.frequency) == ("set one's own affairs in order", 12)
    assert "many of the lines have this word" in first.reasons


@pytest.mark.parametrize(
    ("form", "variant", "joined"),
    [
        ("lend a hand", "lend a helping hand", "lend a (helping) hand"),
        ("have a real ball", "have a ball", "have a (real) ball"),
        ("keep an eye on", "keep a weather eye on", "keep an (weather) eye on"),
        ("all of a sudden", "of a sudden", "(all) of a sudden"),
    ],
)
def test_an_added_word_is_joined_and_stays_in_the_family(lexicon, form, variant, joined):
    entry = lexicon.accept_variant(lexicon.add(form), variant, together=True)
    assert entry.form == joined
    assert offered(lexicon, entry) == [(max(form, variant, key=len), "confirmed")]


def test_the_lines_of_a_form_are_shared_out_among_all_its_wordings(lexicon, tmp_path):
    hard = f"They//PRON/2/nsubj hit//VERB/0/root {A.format(5)} hard//ADJ/5/amod ball//NOUN/2/obj"
    uses = [active(verb, noun) for verb in ("hit", "strike") for noun in ("roof", "top", "top")]
    lexicon.import_corpus(write(tmp_path, [*uses, hard, *[active("hit", "ball", "a")] * 2]))
    assert (
        lexicon.show(lexicon.add("hit a (hard) ball")).family == "hit a ball 2 / hit a hard ball 1"
    )
    entry = lexicon.add("hit/strike the roof/top")
    counts = {row.variant: row.frequency for row in lexicon.show(entry).variants}
    assert counts == {"strike the roof": 1, "hit the top": 2, "strike the top": 2}
    assert len(lexicon.variant_lines(entry, "hit the top")) == 2


@pytest.mark.parametrize(
    ("form", "variant", "cause"),
    [
        ("take into account", "take account", "another grammar"),
        ("depend on/upon", "rely on", "would also stand for 'rely upon'"),
    ],
)
def test_no_join_loses_lines_or_confirms_a_third_wording(lexicon, form, variant, cause):
    entry = lexicon.add(form)
    with pytest.raises(InputError, match=cause):
        lexicon.accept_variant(entry, variant, together=True)
    assert lexicon.entry(entry.id) == entry


def test_a_plain_pair_has_its_count_in_its_family(lexicon, tmp_path):
    lexicon.import_corpus(write(tmp_path, [active("hit", "roof", "")] * 3))
    lexicon.add("hit the ceiling", definition="To be angry.")
    (own, *_) = lexicon._parts[Families].members(lexicon.resolve("hit roof"))
    assert own.frequency == lexicon.count("hit roof") == 3


def test_two_word_verbs_that_share_one_of_many_senses_are_no_variants(lexicon):
    same = "To end a session of work and leave."
    for form in ("clock off", "clock out"):
        lexicon.add(form, definition=same)
    assert offered(lexicon, "clock off") == [("clock out", "likely")]
    for text in ("To strike a person.", "To measure a race.", "To fail as a motor.", "To die."):
        lexicon.edit("clock out", definition=text)
    assert offered(lexicon, "clock off") == []
