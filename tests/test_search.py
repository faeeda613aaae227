from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_entries import ENTRIES, fill, verb_object

from phraseo import Lexicon, PhraseoError
from phraseo.lexicon.search import queries
from phraseo.model.query import QueryError


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    with Lexicon.create(folder / "lexicon") as lexicon:
        yield fill(lexicon, folder)


def forms(lexicon, query="", **options):
    return [hit.expression for hit in lexicon.search(query, **options).hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("BEANS spill", "spill the beans"),
        ("spill_the_beans", "spill the beans"),
        ("spill bean", "spill the beans"),
        ("spilled the beans", "spill the beans"),
        ("gave up", "give up"),
        ("not give damn", "not give a damn"),
        ("secret", "spill the beans"),
        ("kick the bukcet", "kick the bucket"),
        ("bucke", "kick the bucket"),
        ("vucket", "kick the bucket"),
        ("red take", "red tape"),
        ("CAFFE", "prendere un caffè"),
        ("someone’s", "pull someone's leg"),
        ("buck*", "kick the bucket"),
        ('"a secret"', "spill the beans"),
        ('"secret a"', ""),
        ('"bukcet"', ""),
        ("walk", "take a walk, take a stroll"),
        ("form:walk", "take a walk"),
        ("definition:walk", "take a stroll"),
        ("not give a damn", "not give a damn"),
        ("by and large", "by and large"),
        ("verb:take", "take a stroll, take a walk"),
        ("verb:lose", "keep/lose one's cool"),
        ("verb:(kick or bite)", "bite the dust, kick the bucket"),
        ("verb:take -noun:walk", "take a stroll"),
        ("verb:take noun!=walk", "take a stroll"),
        ("verb:kick or verb:take and noun:walk", "kick the bucket, take a walk"),
        ("(verb:kick OR verb:take) AND NOT noun:walk", "kick the bucket, take a stroll"),
        ("noun:caffe", "prendere un caffè"),
        ("noun:st*", "take a stroll"),
        ("adjective:red", "red tape"),
        ("particle:up", "give up"),
        ("word:and", "by and large"),
        ("category:lvc", "take a stroll, take a walk"),
        ("category:IAV", "give up"),
        ("verb:give not category:VID", "give a vanity, give up"),
        ("status:approved", "spill the beans"),
        ("lang:it", "prendere un caffè"),
        ('label:"us english"', "spill the beans"),
        ("slot:self", "keep/lose one's cool"),
        ("has:flat", "by and large"),
        ("has:variant", "take a stroll"),
        ("synset:t-1-die", "kick the bucket"),
        ("means:die", "bite the dust, kick the bucket"),
        ("means:perish", "kick the bucket"),
        ("means:move", ""),
        ("means:under(move)", "take a stroll"),
        ("noun:under(body_part)", "pull someone's leg"),
        ('under("body part")', "pull someone's leg"),
        ("passive:forbidden", "kick the bucket"),
        ("stated.voice=passive:never", "kick the bucket"),
        ("stated.singular:never", "spill the beans"),
        ("stated.negative:always", "not give a damn"),
        ("particle:split", "give up"),
        ("observed.passive:never", "take a walk"),
        ("passive:never", "kick the bucket, take a walk"),
        ("passive>30%", "spill the beans"),
        ("frequency>=6", "spill the beans, take a walk"),
        ("frequency:>7", "take a walk"),
        ("frequency=6", "spill the beans"),
        ("pair-frequency>6.5 pmi<100", "take a walk"),
        ("'; DROP TABLE entries; --", ""),
        ("%", ""),
    ],
)
def test_queries(filled, query, expected):
    assert ", ".join(forms(filled, query)) == expected


@pytest.mark.parametrize(
    ("query", "position", "cause"),
    [
        ("verb:take fixednes>0.8", 10, "Did you mean 'fixedness'"),
        ("status:aproved", 7, "Did you mean 'approved'"),
        ("passive:nevr", 8, "Did you mean 'never'"),
        ("stated.pasive:never", 0, "Did you mean 'passive'"),
        ("source:tlak", 7, "Did you mean 'talk'"),
        ("noun:under(body_prat)", 11, "Did you mean 'body_part'"),
        ("noun:below(limb)", 5, "Did you mean 'under'"),
        ("pmi>nan", 4, "not a number"),
        ("verb>3", 5, "not a number"),
        ("verb:", 5, "A value is missing"),
        ("(verb:take", 10, "')' is missing"),
        ("verb:take)", 9, "closes nothing"),
        ("verb:take and", 13, "missing after 'and'"),
        ('take "a walk', 5, "quotation mark"),
    ],
)
def test_a_mistake_is_pointed_at(filled, query, position, cause):
    with pytest.raises(QueryError) as error:
        filled.search(query)
    assert cause in str(error.value)
    assert str(error.value).splitlines()[-2:] == [f"  {query}", " " * (position + 2) + "^"]


@pytest.mark.parametrize(
    ("query", "limit"),
    [("a" * 1001, "1,000 characters"), ("not " * 200 + "a", "12 levels"), ("a " * 61, "60 words")],
)
def test_limits(filled, query, limit):
    with pytest.raises(PhraseoError, match=limit):
        filled.search(query)


PIECES = [
    *("verb:", "take", "not", "or", "and", "under(", "passive", "stated.", "pmi", "never", "limb"),
    *("means:", "1e999", "0.5", "particle", "voice=", "*", "-", "\x00", "\ud800", "é", "%", "!"),
    *' ()":<>=.',
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), max_size=10))
def test_any_query_gives_a_page_or_a_clear_error(filled, queries):
    for query in queries:
        try:
            assert 0 <= filled.search(query).total <= len(ENTRIES)
        except PhraseoError as error:
            assert "database failed" not in str(error)


@pytest.mark.parametrize("query", ["category:VID", "pmi>0", "passive:never", "means:die", "the"])
def test_a_negation_finds_all_the_rest(filled, query):
    both = forms(filled, query) + forms(filled, f"NOT {query}")
    assert sorted(both) == sorted(entry.form for entry in ENTRIES)


@pytest.mark.parametrize("sort", [None, "category", "frequency", "pmi"])
@pytest.mark.parametrize("broad", [0, 3000])
def test_pages_add_up(filled, sort, broad, monkeypatch):
    whole = forms(filled, "not verb:bite", sort=sort, limit=0)
    monkeypatch.setattr(queries, "BROAD", broad)
    pages = [forms(filled, "not verb:bite", sort=sort, limit=3, page=n) for n in range(1, 7)]
    assert [form for page in pages for form in page] == whole
    assert len(set(whole)) == len(ENTRIES) - 1


def test_sorting_by_a_score_shows_it(filled):
    hits = filled.search(sort="frequency", show=["pmi"]).hits
    assert [(hit.expression, hit.scores["frequency"]) for hit in hits[:2]] == [
        ("take a walk", 40),
        ("spill the beans", 6),
    ]
    assert hits[-1].scores["pmi"] is None
    assert forms(filled, "frequency>0", sort="frequency", reverse=True)[0] == "spill the beans"


def test_the_index_follows_every_change(lexicon):
    assert forms(lexicon, "walk") == []
    walk = lexicon.save(verb_object("take a walk", "walk", "LVC.full"))
    assert forms(lexicon, "walk") == ["take a walk"]
    with lexicon.change("two steps"):
        walk = lexicon.save(replace(walk, status="approved"))
        assert forms(lexicon, "status:approved") == ["take a walk"]
        lexicon.save(replace(walk, status="candidate"))
    assert forms(lexicon, "status:candidate") == ["take a walk"]
    lexicon.remove(walk.id)
    lexicon.save(verb_object("take a nap", "nap", "LVC.full"))
    assert forms(lexicon, "noun:walk") == []
    lexicon.undo()
    assert forms(lexicon) == []


def test_suggestions_while_typing(filled):
    def suggested(prefix):
        return [hit.expression for hit in filled.suggest(prefix)]

    assert suggested("Take a ") == ["take a stroll", "take a walk"]
    assert suggested("gi") == ["give up", "not give a damn"]
    assert suggested("spill bea") == ["spill the beans"]
    assert suggested("(") == []


def test_what_is_suggested_is_found_and_may_have_a_typo(filled):
    for typed, form in {
        "kick the bu": "kick the bucket",
        "by and l": "by and large",
        "kcik the b": "kick the bucket",
    }.items():
        assert filled.suggest(typed)[0].expression == forms(filled, typed)[0] == form


@pytest.mark.parametrize("query", ["pulled his leg", "by and large", "bukcet", "Give sth up"])
def test_a_filter_never_changes_the_reading(filled, query):
    assert forms(filled, query) == forms(filled, query, filters="not status:candidate") != []
    assert forms(filled, query, filters="verb:bite") == []


def test_other_languages_are_found_by_inflected_words(make_lexicon):
    lexicon = make_lexicon()
    (
        lexicon.add("rendersi conto", "it"),
        lexicon.add("fare parte", "it"),
        lexicon.add("keep in mind"),
    )
    for language in (None, "it"):
        assert forms(lexicon, "si rende conto", language=language) == ["rendersi conto"]
        assert forms(lexicon, "fa parte", language=language) == ["fare parte"]
    assert forms(lexicon, "Keep sth in mind") == ["keep in mind"]
    assert forms(lexicon, "keep (sth) in mind") == ["keep in mind"]


def test_under_takes_usual_senses_and_names_the_word(lexicon, tmp_path):
    from wordnet_samples import lmf, lmf_synset, write

    def word(form, *synsets):
        senses = "".join(f'<Sense id="{form}-{each}" synset="test-{each}"/>' for each in synsets)
        lemma = f'<Lemma writtenForm="{form}" partOfSpeech="n"/>'
        return f'<LexicalEntry id="{form}">{lemma}{senses}</LexicalEntry>'

    body = word("limb", "limb") + word("leg", "leg") + word("pin", "needle", "leg")
    body += lmf_synset("limb") + lmf_synset("needle") + lmf_synset("leg", hypernym="limb")
    lexicon.import_wordnet(write(tmp_path / "parts.xml", lmf(body, "en")))
    lexicon.add("break a leg"), lexicon.add("pull the pin")
    [hit] = lexicon.search("noun:under(limb)").hits
    assert (hit.expression, hit.matched) == ("break a leg", ("leg",))


def test_the_command(cli, filled):
    def run(*arguments, **options):
        return cli("search", *arguments, on=filled.folder, **options)

    first = run("verb:take", "--sort", "frequency", "--limit", 1, "--format", "json")
    assert [(row["expression"], row["frequency"]) for row in first.json] == [("take a walk", 40)]
    assert "Page 1 of 2, 2 entries in all" in first.err
    assert "To devote." in run("give", "devote").out
    assert "near spellings" in run("bukcet").err
    assert run("category:VID", "--count").out == "5\n"
    assert run("--lang", "it", "--count").out == "1\n"
    assert "the last is page 1" in run("--page", 10**30).err
    assert "Did you mean 'frequency'" in run("--sort", "frequncy", fails=True).err


def test_an_empty_result_says_what_is_lacking(cli):
    assert "import corpus" in cli("search", "fixedness>0.8").err
    assert "import wordnet" in cli("search", "means:die").err
    assert "import wordnet" in cli("search", "noun:under(animal)", fails=True).err


def test_misspelt_forms_and_translations_are_found(lexicon):
    lexicon.add("pull sb's leg")
    lexicon.add("break the ice", definition="To begin.", translations=["it: rompere il ghiaccio"])

    def found(query):
        return [(hit.expression, *hit.matched) for hit in lexicon.search(query).hits]

    assert found("pull someones leg") == [("pull sb's leg",)]
    assert found("brake the ice") == [("break the ice",)]
    for query in ("ghiaccio", "ghiacio", '"il ghiaccio"', "translation:rompere"):
        assert found(query) == [("break the ice", "rompere il ghiaccio")]
    assert found("definition:ghiaccio") == found("polish the ice") == found('"brake the ice"') == []
