"""An entry's lines are the expression, and its screen says only what those lines show."""

from dataclasses import replace

import numpy as np
import pytest
from treebank import PARTICIPLE, THE, A, active, everyday, passive, write

from phraseo import Selection
from phraseo.lexicon.uses.examples import Estimate
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.uses.plain_words import how_it_varies, how_many_literal

STOP = ".//PUNCT/2/punct"


def ids(lines):
    return [line.sentence_id for line in lines]


def defined(lexicon, form, definition="To do something special."):
    return lexicon.edit(lexicon.add(form), definition=definition)


def test_an_auxiliary_with_a_verb_is_no_verb_with_its_noun(lexicon, tmp_path):
    left = f"She//PRON/3/nsubj had/have/AUX/3/aux gone/go/VERB/0/root/{PARTICIPLE}"
    lexicon.import_corpus(write(tmp_path, [left] * 9 + [active("have", "go", "a")]))
    assert ids(lexicon.find(lexicon.add("have a go"))) == ["s10"]


def test_a_formula_is_found_only_as_it_is_worded(lexicon, tmp_path):
    def asking(helper, *more):
        words = f"What//PRON/4/obj {helper}/can/AUX/4/aux I/I/PRON/4/nsubj say//VERB/0/root"
        return " ".join([words, *more, "?//PUNCT/4/punct"])

    to_her = ("to//ADP/6/case", "her/she/PRON/4/obl")
    lexicon.import_corpus(write(tmp_path, [asking("could"), asking("can"), asking("can", *to_her)]))
    assert ids(lexicon.find("what can I say")) == ["s2"]


def test_a_definition_of_an_order_leaves_out_statements(lexicon, tmp_path):
    lost = f"lost/lose/VERB/{{}}/xcomp/{PARTICIPLE}"
    sentences = [
        f"Get//VERB/0/root {lost.format(1)} !//PUNCT/1/punct",
        f"We//PRON/2/nsubj got/get/VERB/0/root {lost.format(2)} {STOP}",
        "We//PRON/2/nsubj get//VERB/0/root to//PART/4/mark lose//VERB/2/xcomp",
    ]
    lexicon.import_corpus(write(tmp_path, sentences))
    assert ids(lexicon.find(lexicon.add("get lost"))) == ["s1", "s2"]
    lexicon.edit("get lost", definition="Used to tell someone to leave.")
    assert ids(lexicon.find("get lost")) == ["s1"]


def test_a_word_in_its_own_clause_or_phrase_is_no_part_of_the_entry(lexicon, tmp_path):
    making = "We//PRON/2/nsubj make//VERB/0/root "
    looking = "We//PRON/2/nsubj look//VERB/0/root {} other//ADJ/5/amod way//NOUN/2/obl"
    sentences = [
        making + "do//VERB/2/xcomp",
        making + "money//NOUN/2/obj by//SCONJ/5/mark doing/do/VERB/2/advcl",
        looking.format(THE.format(5)),
        looking.format("for//ADP/5/case"),
    ]
    lexicon.import_corpus(write(tmp_path, sentences))
    assert ids(lexicon.find(lexicon.add("make do"))) == ["s1"]
    assert ids(lexicon.find(lexicon.add("look the other way"))) == ["s3"]


def test_a_verb_that_is_often_passive_takes_an_object_before_its_adverb(lexicon, tmp_path):
    served = f"We//PRON/3/nsubj:pass were/be/AUX/3/aux:pass served/serve/VERB/0/root/{PARTICIPLE}"
    serving = "It//PRON/2/nsubj served/serve/VERB/0/root us/we/PRON/2/obj well//ADV/2/advmod"
    others = [active("serve", "soup")] * 60
    sentences = [*[f"{served} well//ADV/3/advmod"] * 2, *[serving] * 4, *others]
    lexicon.import_corpus(write(tmp_path, sentences))
    assert lexicon.count(defined(lexicon, "serve well")) == 6


def test_an_infinitive_counts_only_for_a_verb_that_nearly_always_has_one(lexicon, tmp_path):
    def both(verb, places):
        start = f"We//PRON/2/nsubj {verb}//VERB/0/root"
        eating = f"{start} to//PART/4/mark eat//VERB/2/advcl"
        return [*[f"{start} to//ADP/4/case town//NOUN/2/obl"] * places, *[eating] * 6]

    lexicon.import_corpus(write(tmp_path, [*both("go", 4), *both("tend", 1)]))
    assert [lexicon.count(lexicon.add(form)) for form in ("go to", "tend to")] == [4, 7]


def test_a_screen_names_the_entry_that_has_its_other_lines(lexicon, cli, tmp_path):
    taking = "We//PRON/2/nsubj take//VERB/0/root hold//NOUN/2/obj"
    longer = f"{taking} of//ADP/5/case it//PRON/3/nmod"
    lexicon.import_corpus(write(tmp_path, [taking, *[longer] * 3]))
    for form in ("take hold", "take hold of"):
        lexicon.add(form)
    article = lexicon.show("take hold")
    assert (article.score.frequency, article.taken_by) == (1, {"take hold of": 3})
    assert "3 under “take hold of”" in " ".join(cli("show", "take hold").out.split())
    assert not lexicon.show("take hold of").taken_by


def test_a_typed_negation_is_required(make_lexicon, tmp_path):
    lexicon = make_lexicon("it")
    plain = "Questo//PRON/2/nsubj soddisfa/soddisfare/VERB/0/root"
    denied = "Questo//PRON/3/nsubj non//ADV/3/advmod/PronType=Neg soddisfa/soddisfare/VERB/0/root"
    lexicon.import_corpus(write(tmp_path, [plain, denied, plain]))
    assert ids(lexicon.find("non soddisfare")) == ["s2"]


@pytest.fixture
def revolving(lexicon, tmp_path):
    lexicon.add("revolve around")
    assert lexicon.entry("revolve around").category == "VPC.full"
    sentences = [
        "Life//NOUN/2/nsubj revolves/revolve/VERB/0/root around//ADP/4/case "
        f"{noun}//NOUN/2/obl {STOP}"
        for noun in ("work", "money", "food", "sport", "school", "music")
    ]
    lexicon.import_corpus(write(tmp_path, [*sentences, *everyday()]))
    return lexicon


def test_the_corpus_settles_the_tree_and_says_where_it_disagrees(revolving, cli):
    article = revolving.show("revolve around")
    assert (article.score.frequency, article.kind) == (6, "prepositional verb")
    other = article.disagreement
    assert (other.typed_lines, other.lines, other.counted, other.category) == (0, 6, True, "IAV")
    assert "edit --tree corpus" in " ".join(cli("show", "revolve around").out.split())
    assert "revolve around: 0 lines as typed, 6 others (counted)" in cli("check").err

    cli("edit", "revolve around", "--tree", "corpus")
    article = revolving.show("revolve around")
    assert (article.entry.category, article.score.frequency) == ("IAV", 6)
    assert article.disagreement is None
    assert revolving.check().disagreements == []


@pytest.fixture
def stands(lexicon, tmp_path):
    sentences = [active("take", "stand", "a")] * 12 + [active("take", "stand")] * 7
    lexicon.import_corpus(write(tmp_path, [*sentences, *everyday()]))
    return lexicon


def test_two_expressions_of_one_pair_have_their_own_figures(stands):
    for form, lines, usual in (
        ("take a stand", 12, "indefinite"),
        ("take the stand", 7, "definite"),
    ):
        article = stands.show(defined(stands, form))
        assert article.score.frequency == lines
        assert [(each.determiner, each.count) for each in article.canonical_forms] == [
            (usual, lines)
        ]
        assert f"in {lines} uses" in article.meaning[0]


def test_an_idiom_is_not_called_varied_while_its_literal_lines_are_unknown(make_lexicon, tmp_path):
    lexicon = make_lexicon("nl")
    fixed = [active(verb, "rope") for verb in ("pull", "tie", "cut", "hold", "show", "know")]
    like_the_rest = [active("cook", "onion")] * 5
    lexicon.import_corpus(write(tmp_path, [*everyday() * 5, *fixed * 12, *like_the_rest]))
    entry = lexicon.add("cook onion", category="VID")
    assert lexicon.show(entry).meaning[0].startswith("Its fixedness cannot be told")
    for line in lexicon.find(entry):
        lexicon.label(entry, line, "idiomatic")
    assert lexicon.show(entry).meaning[0].startswith("More varied than")


def test_a_wording_that_is_left_out_is_named_and_is_no_finding(stands):
    article = stands.show(defined(stands, "take the stand"))
    assert article.other_wordings == 12
    assert stands.count("take the stand", Selection(level="tree")) == 19
    assert not {"determiner", "number"} & {each.dimension for each in article.findings}
    defined(stands, "take a stand")
    assert stands.count("take the stand", Selection(level="tree")) == 7
    assert stands.show("take the stand").other_wordings == 0


def test_discover_offers_both_articles(stands):
    def offered():
        return {each.expression for each in stands.discover(verb="take")}

    assert offered() == {"take a stand", "take the stand"}
    stands.accept("take a stand")
    assert offered() == {"take the stand"}


def test_every_modifier_fills_its_own_slot(lexicon, tmp_path):
    sentence = (
        "We//PRON/2/nsubj make//VERB/0/root hard//ADJ/6/amod economic//ADJ/5/amod "
        "policy//NOUN/6/compound decisions/decision/NOUN/2/obj/Number=Plur"
    )
    lexicon.import_corpus(write(tmp_path, [sentence]))
    fillers = lexicon.profile("make a decision").fillers
    assert {each.value for each in fillers["adjectives"]} == {"hard", "economic"}
    assert [each.value for each in fillers["nouns"]] == ["policy"]
    assert lexicon.count("make a decision", Selection(where=["adjectives=economic"])) == 1


def spilling(subject, *more, stop=True):
    words = [active("spill", "bean", plural=True, subject=subject), *more]
    return " ".join([*words, *[STOP] * stop])


def test_examples_are_whole_and_inoffensive_and_ordering_drops_nothing(lexicon, tmp_path):
    secret = ("about//ADP/7/case", THE.format(7), "scandal//NOUN/2/obl")
    sentences = [
        spilling("t", stop=False),
        spilling("Bastard", *secret),
        spilling("She", *secret),
        spilling("She", *secret),
    ]
    lexicon.import_corpus(write(tmp_path, sentences))
    article = lexicon.show(defined(lexicon, "spill the beans", "To reveal a secret."))
    assert (ids(article.examples), article.doubts) == (["s3"], {})
    ordered = ids(lexicon.find("spill the beans", order="best"))
    assert (ordered[0], sorted(ordered)) == ("s3", ["s1", "s2", "s3", "s4"])


def test_literal_lines_are_marked_and_give_no_verdict(lexicon, cli, tmp_path):
    def putting(thing, place):
        return (
            f"She//PRON/2/nsubj put//VERB/0/root {THE.format(4)} {thing}//NOUN/2/obj "
            f"on//ADP/7/case {THE.format(7)} table//NOUN/2/obl/Number=Sing beside//ADP/10/case "
            f"{THE.format(10)} {place}//NOUN/2/obl {STOP}"
        )

    things = ("cup", "plate", "bowl", "glass", "tray", "bottle")
    sentences = [putting(thing, place) for thing in things for place in ("chair", "lamp")]
    lexicon.import_corpus(write(tmp_path, [*sentences, *everyday()]))
    article = lexicon.show(defined(lexicon, "on the table", "Offered for discussion."))
    assert article.literal == lexicon.count("on the table", Selection(usage="literal")) > 6
    assert list(article.doubts.values()) == ["looks literal"] * 3
    assert not article.varies
    screen = " ".join(cli("show", "on the table").out.split())
    assert "No line looks idiomatic." in screen
    assert "More fixed" not in screen
    assert {line.predicted for line in lexicon.find("on the table", predict=True)} == {"literal"}

    lexicon.label("on the table", lexicon.find("on the table")[5].line, "idiomatic")
    assert ids(lexicon.show("on the table").examples) == ["s6"]


@pytest.mark.parametrize(
    ("form", "category"),
    [
        ("in hot water", "AdjID"),
        ("a piece of cake", "NID"),
        ("at long last", "AdvID"),
        ("in the thick of", "AdpID"),
    ],
)
def test_a_phrase_with_no_verb_has_a_tree_and_a_category(lexicon, form, category):
    entry = lexicon.add(form)
    assert (entry.category, entry.flat_reason) == (category, None)


def test_grammatical_words_alone_have_no_literal_uses(lexicon, tmp_path):
    sentence = f"Above//ADP/2/case all//PRON/3/obl rest//VERB/0/root {STOP.replace('/2/', '/3/')}"
    lexicon.import_corpus(write(tmp_path, [sentence] * 6))
    article = lexicon.show(defined(lexicon, "above all", "Chiefly."))
    assert (article.score.frequency, article.literal) == (6, None)


def test_a_phrase_has_the_same_evidence_as_a_verb(lexicon, tmp_path):
    def trouble(adjective):
        return (
            f"He//PRON/5/nsubj is/be/AUX/5/cop in//ADP/5/case {adjective}//ADJ/5/amod "
            "water//NOUN/0/root/Number=Sing .//PUNCT/5/punct"
        )

    inside = (
        f"in//ADP/5/case {A.format(5)} hot//ADJ/4/amod water//NOUN/5/compound tank//NOUN/0/root"
    )
    sentences = [trouble("hot")] * 6 + [trouble("cold"), inside]
    for verb in ("sit", "sleep", "work"):
        for article, noun in ((THE, "room"), (A, "room"), (THE, "car")):
            place = f"in//ADP/5/case {article.format(5)} {noun}//NOUN/2/obl/Number=Sing"
            sentences += [f"We//PRON/2/nsubj {verb}//VERB/0/root {place}"] * 5
    lexicon.import_corpus(write(tmp_path, [*sentences, *everyday()]))
    article = lexicon.show(defined(lexicon, "in hot water"))
    assert (article.score.frequency, article.kind) == (6, "prepositional idiom")
    assert None not in (article.score.fixedness, article.score.pmi, article.score.idiomaticity)
    assert lexicon.profile("in hot water").uses == 6


def test_a_light_verb_construction_is_not_doubted_for_varying(lexicon, tmp_path):
    varied = [passive("make", "decision"), active("make", "decision", "", plural=True)]
    lexicon.import_corpus(write(tmp_path, [active("make", "decision", "a"), *varied * 4]))
    defined(lexicon, "make a decision", "To decide.")
    assert lexicon.count("make a decision") == 9
    assert lexicon.count("make a decision", Selection(usage="literal")) == 0
    assert "estimate" not in lexicon.show("make a decision").uses


def test_a_slot_for_a_person_holds_no_infinitive(make_lexicon, tmp_path):
    opening = "Il//PRON/2/nsubj a/avoir/VERB/0/root raison//NOUN/2/obj/Number=Sing de//ADP/5/"
    endings = ["case lui//PRON/2/obl", "mark partir//VERB/3/acl", "case rire//VERB/2/obl"]
    lexicon = make_lexicon("fr")
    lexicon.import_corpus(write(tmp_path, [opening + each for each in endings]), language="fr")
    assert ids(lexicon.find("avoir raison de qn")) == ["s1"]


def test_a_verb_of_moving_takes_su_as_a_particle(make_lexicon, tmp_path):
    line = "Lui//PRON/2/nsubj {0}//VERB/0/root su//ADP/4/case noi//PRON/2/obl"
    lexicon = make_lexicon("it")
    lines = [line.format(verb) for verb in ("tirare", "contare")] * 30
    lexicon.import_corpus(write(tmp_path, lines), language="it")
    assert [lexicon.analyse(form).category for form in ("tirare su", "contare su")] == [
        "VPC.full",
        "IAV",
    ]


def test_the_default_screen_is_in_plain_words(lexicon, cli, tmp_path):
    sentences = [*everyday(), *[active("spill", "bean", plural=True)] * 8, passive("spill", "bean")]
    lexicon.import_corpus(write(tmp_path, sentences))
    lexicon.add("spill the beans")
    varies = "In these 21 uses: nearly always “the beans”; never with an adjective."
    assert lexicon.show("spill the beans").varies == varies
    plain, whole = (
        " ".join(cli("show", "spill the beans", *o).out.split()) for o in ([], ["--all"])
    )
    assert varies in plain
    assert "verbal idiom" in plain
    for term in ("VID", "canonical", "logDice", "[obj"):
        assert term in whole
        assert term not in plain


def test_an_adverbial_idiom_does_not_inflect(lexicon, tmp_path):
    line = "We//PRON/2/nsubj meet//VERB/0/root face//NOUN/2/obl to//ADP/5/case {}/face/NOUN/3/nmod"
    plural = line.format("face").replace("face//", "faces/face/")
    lexicon.import_corpus(write(tmp_path, [line.format("face"), plural]))
    assert ids(lexicon.find(lexicon.add("face to face", category="AdvID"))) == ["s1"]
    assert ids(lexicon.find(lexicon.edit("face to face", category="NID"))) == ["s1", "s2"]


def test_an_article_shows_no_line_with_an_added_word_if_most_lines_have_none(lexicon, tmp_path):
    usual = [active("take", "walk", "a", subject=name) + f" {STOP}" for name in ("We", "They")]
    added = f"You//PRON/2/nsubj take//VERB/0/root {A.format(5)} long//ADJ/5/amod "
    added += f"walk//NOUN/2/obj/Number=Sing {STOP}"
    lexicon.import_corpus(write(tmp_path, [added, *usual]))
    entry = lexicon.add("take a walk")
    assert lexicon.count(entry) == 3
    assert sorted(ids(lexicon.show(entry).examples)) == ["s2", "s3"]


@pytest.mark.parametrize(("uses", "said"), [(98, "rarely or never"), (38, "rarely")])
def test_a_few_passives_may_be_errors_of_the_parser(lexicon, cli, tmp_path, uses, said):
    lines = [active("pull", "plug")] * uses + [passive("pull", "plug")] * 2
    lexicon.import_corpus(write(tmp_path, lines))
    lexicon.add("pull the plug")
    assert f"; {said} passive" in " ".join(cli("show", "pull the plug").out.split())


def test_a_particle_verb_is_not_called_varied_for_being_ordinary(lexicon, tmp_path):
    def using(verb, particle):
        plain = f"We//PRON/2/nsubj {verb}//VERB/0/root {particle}//ADP/2/compound:prt"
        return [plain, f"{plain} it//PRON/2/obj"]

    lines = using("stand", "down") * 4
    for verb in ("pick", "hold", "put", "take", "set", "cut"):
        lines += using(verb, "up")[:1] * 30 + using(verb, "down")[1:] * 30
    lines += using("stand", "up")[:1] * 30
    lexicon.import_corpus(write(tmp_path, lines))
    said = lexicon.show(lexicon.add("stand down")).meaning[0]
    assert said == "No more fixed than ordinary verbs of its kind, in 8 uses."


def test_a_rare_form_is_not_named_while_it_may_come_from_literal_lines(make_lexicon, tmp_path):
    lexicon = make_lexicon("nl")
    lines = [active("hold", "tongue")] * 16 + [passive("hold", "tongue")] * 3
    lexicon.import_corpus(write(tmp_path, [*everyday(), *lines]))
    entry = lexicon.add("hold tongue", category="VID")
    assert "passive" not in lexicon.show(entry).varies
    for line in lexicon.find(entry):
        lexicon.label(entry, line, "idiomatic")
    assert "sometimes passive" in lexicon.show(entry).varies


def test_a_pronoun_for_a_preposition_does_not_make_the_best_example(make_lexicon, tmp_path):
    lexicon = make_lexicon("fr")
    plain = "{}//PRON/2/nsubj met/mettre/VERB/0/root fin//NOUN/2/obj à//ADP/6/case "
    plain += f"ce//DET/6/det commerce//NOUN/2/obl {STOP}"
    odd = "Il//PRON/2/nsubj veut/vouloir/VERB/0/root y//PRON/4/iobj mettre//VERB/2/xcomp "
    odd += f"fin//NOUN/4/obj {STOP}"
    lexicon.import_corpus(write(tmp_path, [odd, *map(plain.format, ("Il", "Elle", "On"))]))
    entry = lexicon.add("mettre fin à", category="VID")
    assert lexicon.count(entry) == 4
    assert sorted(ids(lexicon.show(entry).examples)) == ["s2", "s3", "s4"]


def test_a_wording_with_a_possessor_is_not_an_entry_with_another_determiner(lexicon, cli):
    entry = lexicon.add("walk all the line")
    assert not lexicon.resolve("walk one's line").id
    assert not lexicon.resolve("walk the line").id
    assert lexicon.resolve("walk line") == entry
    for command in ("show", "find", "variants", "profile"):
        said = cli(command, "walked all the line").err
        assert "is taken as the entry 'walk all the line'" in said


def test_no_number_of_literal_lines_is_given_from_weak_verdicts():
    weak = Estimate(0.8, 0.2, weak=0.9, expected=0.6, informed=True, concrete=True)
    assert "cannot tell how many" in how_many_literal(weak, 50, False)
    assert "takes 40 of them" in how_many_literal(weak._replace(weak=0.3), 50, False)


def test_a_definition_by_a_participle_makes_an_adjective(lexicon, tmp_path):
    rows = {
        "cut to the bone": "Reduced by much.",
        "all thumbs": "Fumbling clumsily.",
        "big sleep": "Ending of life.",
        "my stars": "Used to express surprise.",
        **{f"{verb} the dust": "To fail." for verb in ("bite", "kiss", "lick", "eat", "hit")},
    }
    file = tmp_path / "list.csv"
    file.write_text("idiom,meaning\n" + "".join(f"{a},{b}\n" for a, b in rows.items()))
    lexicon.import_entries(file)
    kinds = [lexicon.entry(form).category == "AdjID" for form in rows]
    assert kinds[:3] == [True, True, False]
    assert lexicon.entry("my stars").category == "IntjID"


def test_a_phrase_of_two_words_has_no_slot(lexicon, tmp_path):
    like = "We//PRON/2/nsubj saw/see/VERB/0/root {}/2/obj like//ADP/5/case rain//NOUN/3/nmod"
    lexicon.import_corpus(write(tmp_path, [like.format(w) for w in ("something//PRON", "x//NOUN")]))
    assert ids(lexicon.find(lexicon.add("something like"))) == ["s1"]


@pytest.mark.parametrize("mark", ["(", "\ufffd"])
def test_a_sentence_that_is_cut_or_damaged_is_no_whole_example(lexicon, tmp_path, mark):
    sentence = f"{active('make', 'decision', 'a')} there//ADV/2/advmod again//ADV/2/advmod"
    lexicon.import_corpus(write(tmp_path, [f"{sentence} {mark}//PUNCT/2/punct {STOP}"]))
    assert list(lexicon.show("make a decision").doubts.values()) == ["fragment"]
    lexicon.import_corpus(write(tmp_path, [f"{sentence} {STOP}"], "more", "m"))
    assert not lexicon.show("make a decision").doubts


def test_what_only_doubtful_lines_show_is_not_said(lexicon, tmp_path):
    uses = [active("spill", "beans")] * 9 + [passive("spill", "beans")] * 4
    lexicon.import_corpus(write(tmp_path, uses))
    found = lexicon._parts[Matching].found(lexicon.add("spill the beans"))
    (lines,) = found.parts
    active_only, mixed = (replace(found, parts=[lines[np.arange(size)]]) for size in (9, 13))
    assert "often passive" in how_it_varies(found, False, mixed)
    assert "passive" not in how_it_varies(found, False, active_only)
