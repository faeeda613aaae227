"""Every form that writes, sent from a page that someone else's work has overtaken."""

import re
from html import unescape

import pytest
from fastapi.testclient import TestClient
from workbench_sample import BEANS, parsed, sent, text_of

from phraseo import NotFoundError
from phraseo.corpus.facets import SLOTS
from phraseo.model import dimensions, entry, lines, patterns
from phraseo.model.candidates import KINDS
from phraseo.schema.scores import SCORE_COLUMNS
from phraseo.web.app import PAGES, create_app
from phraseo.web.glossary import glossary

GUTS = "spill one's guts"


@pytest.fixture
def lexicon(sample_lexicon):
    return sample_lexicon


@pytest.fixture
def web(lexicon):
    return TestClient(create_app(lexicon), "http://localhost", headers={"accept": "text/html"})


def writing_forms(web, address):
    """Each form with each of its buttons, filled in."""
    for form in parsed(web.get(address)).xpath("//main//form[@method='post']"):
        for field in form.xpath(".//input[not(@type)] | .//textarea"):
            field.value = (field.value or "").strip() or "give up"
        values = dict(form.form_values())
        values |= {box.name: box.get("value") for box in form.xpath(".//*[@name='line']")[:1]}
        for button in form.xpath(".//button[not(@type)]"):
            named = {button.get("name"): button.get("value")} if button.get("name") else {}
            yield form.action, values | named


def state(lexicon):
    return lexicon.history(limit=1), lexicon.judgements(), lexicon.sources()


@pytest.mark.parametrize(
    "overtake",
    [
        lambda lexicon: lexicon.edit(BEANS, drop_senses=[2]),
        lambda lexicon: lexicon.merge(GUTS, BEANS),
        lambda lexicon: lexicon.remove(BEANS),
    ],
    ids=["changed", "merged", "removed"],
)
def test_no_form_of_a_stale_entry_writes(web, lexicon, overtake):
    lexicon.edit(BEANS, constraints=["passive=rare"], comments=["See."], links=["see=give up"])
    views = (f"/expression?q={BEANS}", f"/concordance?q={BEANS}")
    forms = [each for address in views for each in writing_forms(web, address)]
    actions = {re.search(r"(\w+)\?", action)[1] for action, _ in forms}
    assert len(forms) > 20 and actions == {"edit", "accept", "merge", "split", "remove"}
    with lexicon.acting_as("ben"):
        overtake(lexicon)
    before = state(lexicon)
    for action, values in forms:
        text = text_of(web.post(action, data=values), 409)
        assert "Not saved yet" in text and "ben" in text, values
    assert state(lexicon) == before


def test_a_merge_is_refused_if_the_other_entry_changed_after_the_preview(web, lexicon):
    own = lexicon.entry(BEANS)
    preview = parsed(web.post(f"/entry/{own.id}/merge", data={"revision": 2, "other": GUTS}))
    lexicon.edit(GUTS, definition="To tell all.")
    form = preview.find(".//main//form")
    refused = web.post(form.action, data=dict(form.form_values()))
    assert "sense 1 added: To tell all." in text_of(refused, 409)
    again = parsed(refused, 409).find(".//main//form")
    assert again.fields["other"].strip() == GUTS
    assert "To tell all." in text_of(web.post(again.action, data=dict(again.form_values())))
    assert lexicon.entry(BEANS) == own


def test_a_merge_that_adds_nothing_offers_no_older_change_to_undo(web, lexicon):
    kept, other = lexicon.entry(BEANS), lexicon.add("spill all the beans")
    sent = {"revision": kept.revision, "other": other.id, "other_revision": other.revision}
    assert web.post(f"/entry/{kept.id}/merge", data=sent).url.path == "/history"


def test_a_merge_keeps_both_versions_of_a_sense_that_was_split_off_and_restored(lexicon):
    lexicon.add("blow over", definition="To pass.")
    sense = lexicon.edit("blow over", definition="To knock down.").senses[1]
    lexicon.split("blow over", "blow something over", [2])
    lexicon.edit("blow something over", sense=1, definition="To topple.")
    lexicon.restore_sense("blow over", sense.id)
    merged = lexicon.merge("blow over", "blow something over")
    assert [each.definition for each in merged.senses] == [
        "To pass.",
        "To knock down.",
        "To topple.",
    ]


def test_lists_that_two_editors_changed_keep_both_changes(web, lexicon):
    lexicon.add("blow over", definition="To pass.", labels=["dated"], translations=["it: passare"])
    entry = lexicon.edit("blow over", sense=1, labels=["US"], translations=["de: vergehen"])
    sent = {"revision": entry.revision - 1, "sense": entry.senses[0].id}
    sent |= {"was_labels": "dated", "labels": "humorous", "was_translations": "it: passare"}
    sent |= {"translations": "it: passare\nfr: passer"}
    page = parsed(web.post(f"/entry/{entry.id}/edit", data=sent), 409)
    form = next(each for each in page.forms if "/edit" in each.action)
    web.post(form.action, data={name: text.strip() for name, text in form.form_values()})
    (sense,) = lexicon.entry(entry.id).senses
    assert sense.labels == ("humorous", "US")
    assert [each.language for each in sense.translations] == ["it", "fr", "de"]


def test_the_front_matter_is_shown_and_not_overwritten_unseen(web, lexicon, tmp_path):
    lexicon.publish("html", tmp_path / "site", query="spill", preface="By Bea.")
    assert "By Bea." in web.get("/publish").text
    sent = {"format": "html", "q": "spill", "was_preface": "", "preface": "By Ada."}
    assert "changed the preface" in text_of(web.post("/publish", data=sent), 409)
    assert lexicon.front_matter()["preface"] == "By Bea."


def label_twice(lexicon):
    for name, label in (("cy", "literal"), ("di", "both")):
        with lexicon.acting_as(name):
            lexicon.label(BEANS, "s2", label)


OTHERS = {
    "/agreement": lambda lexicon: lexicon.label(BEANS, "s2", "false", adjudicate=True),
    "/triage": lambda lexicon: lexicon.accept([c.expression for c in lexicon.discover()]),
    "/sources/remove?name=near": lambda lexicon: lexicon.remove_source("near"),
    "/new": lambda lexicon: None,
}


@pytest.mark.parametrize("address", OTHERS)
def test_other_stale_forms_are_refused(web, lexicon, address):
    label_twice(lexicon)
    forms = [(action, {**values, "lang": ""}) for action, values in writing_forms(web, address)]
    with lexicon.acting_as("ben"):
        OTHERS[address](lexicon)
    before = state(lexicon)
    assert forms and {web.post(action, data=values).status_code for action, values in forms} == {
        409
    }
    assert state(lexicon) == before


def test_a_variant_that_someone_linked_is_not_unlinked_unseen(web, lexicon):
    forms = [*writing_forms(web, f"/variants?q={BEANS}")][:3]
    lexicon.accept_variant(BEANS, forms[0][1]["variant"])
    before = state(lexicon)
    for action, values in forms:
        assert "meanwhile been linked" in text_of(web.post(action, data=values), 409)
    assert state(lexicon) == before


def test_many_verdicts_are_those_given_one_by_one(lexicon):
    names = (BEANS, "cook the pea", "buy the pea", "drop the pea", "cook the bean")
    others = ("eat the beans", "eat the pea", "sell the pea", "lose the pea", "boil the bean")
    pairs = [(lexicon.entry(a).id, b) for a, b in zip(names, others, strict=True)]
    lexicon.accept_variant(*pairs[0])
    lexicon.accept_variant(*pairs[1], together=True)
    lexicon.reject_variant(*pairs[2])
    lexicon.remove(pairs[3][0])
    assert lexicon.variant_verdicts(pairs) == ["accept", "join", "reject", "gone", ""]


def test_a_join_is_shown_first_and_again_if_an_entry_changes(web, lexicon):
    before, own = state(lexicon), lexicon.entry(BEANS).id
    asked = {"expression": own, "variant": "drop the beans", "verdict": "join", "next": "//a"}
    preview = web.post("/variants", data=asked)
    assert "→ spill/drop the beans" in text_of(preview) and state(lexicon) == before
    assert "//a" not in parsed(preview).xpath("//a/@href")
    lexicon.edit(BEANS, origin="Unknown.")
    again = sent(web, preview)
    assert "has changed meanwhile" in text_of(again, 409) and lexicon.entry(own).form == BEANS
    sent(web, again)
    assert lexicon.entry(own).form == "spill/drop the beans"


def test_a_wording_of_an_entry_is_not_offered_as_a_new_one(web, lexicon):
    lexicon.add("hit the roof/ceiling")
    for typed in ("hit the ceiling", "hits the roof", "spilled the beans", "hit the floor"):
        offered = "is not an entry" in text_of(web.get("/search", params={"q": typed}))
        assert offered == ("floor" in typed)
    refused = text_of(web.post("/entries", data={"form": "to " + BEANS}), 409)
    assert f"already in the lexicon, as '{BEANS}'. Change" in refused


def test_stale_usage_labels_and_undoing(web, lexicon):
    forms = [each for each in writing_forms(web, "/usage-labels") if each[1]["label"] == "dated"]
    undoing = next(writing_forms(web, f"/history?entry={lexicon.entry(BEANS).id}"))
    lexicon.add_usage_label("dated", "of our grandparents")
    lexicon.edit(BEANS, note="Later.")
    before = state(lexicon)
    assert [web.post(a, data=values).status_code for a, values in (*forms, undoing)] == [409] * 3
    assert state(lexicon) == before


def test_every_form_is_refused_under_another_name(web, lexicon):
    label_twice(lexicon)
    own = lexicon.entry(BEANS).id
    views = [*OTHERS, f"/entry/{own}", f"/entry/{own}/annotate", f"/variants?q={own}", "/history"]
    views += ["/sources", "/publish?q=spill", "/usage-labels"]
    forms = dict(each for address in views for each in writing_forms(web, address))
    web.post("/sign-in", data={"name": "ben"})
    before = state(lexicon)
    for action, values in forms.items():
        assert "opened by ada" in text_of(web.post(action, data=values), 409), action
    assert state(lexicon) == before
    posts = {r.path for module in PAGES for r in module.router.routes if "POST" in r.methods}
    sent = {action.partition("?")[0].replace(own, "{entry_id}") for action in forms}
    # The tests of tasks send these.
    elsewhere = {"/start", "/harvest", "/uploads/{upload_id}", "/tasks/{task_id}/cancel"}
    assert posts - sent == {"/sign-in", "/sign-out", "/text", "/sparql", *elsewhere}


def test_editors_get_different_pages_of_triage(web, monkeypatch):
    monkeypatch.setattr("phraseo.web.desk.ROWS", 2)

    def rows(address="/triage"):
        return parsed(web.get(address)).xpath("//form[@data-verdict]/@aria-label")

    first, skipped_to = rows(), rows("/triage?after=1")
    web.post("/sign-in", data={"name": "ben"})
    assert len({*first, *skipped_to}) == 4 and rows() == first
    assert not {*rows("/triage?after=1")} & {*first, *skipped_to}


def test_an_unexpected_error_gets_a_page(lexicon, monkeypatch):
    monkeypatch.setattr(lexicon, "entry_count", lambda: 1 / 0)
    web = TestClient(create_app(lexicon), "http://localhost", raise_server_exceptions=False)
    answer = web.get("/", headers={"accept": "text/html"})
    assert "Something went wrong" in text_of(answer, 500) and "division" not in answer.text
    assert answer.headers["cache-control"] == "no-store"


def test_no_page_speaks_of_commands(make_lexicon):
    lexicon = make_lexicon()
    own = lexicon.add(BEANS).id
    web = TestClient(create_app(lexicon), "http://localhost", headers={"accept": "text/html"})
    views = parsed(web.get("/")).xpath("//nav//@href")
    views += [f"/{view}?q={own}" for view in ("concordance", "profile", "variants", "graph")]
    views += [f"/entry/{own}{view}" for view in ("", "/annotate", "/synsets")]
    views += ["/search?q=pmi>1", "/search?q=under(x)", "/annotate?q=zzz", "/graph?q=zzz"]
    for address in views:
        text = unescape(web.get(address).text)
        assert not re.search(r"phraseo [a-z]|Lexicon\.|command line|the task|\s--[a-z]", text), (
            address
        )


def test_the_glossary_explains_every_closed_list():
    wanted = {
        "categories": entry.CATEGORIES,
        "statuses": entry.STATUSES,
        "strengths": entry.STRENGTHS,
        "levels": lines.LEVELS,
        "labels": lines.LABELS,
        "dimensions": dimensions.DIMENSIONS,
        "relations": patterns.RELATIONS,
        "kinds": KINDS,
        "slots": SLOTS,
        "measures": SCORE_COLUMNS,
    }
    assert [
        name for part, names in wanted.items() for name in names if name not in glossary()[part]
    ] == []


def test_small_refusals_and_wordings(web, lexicon):
    own = lexicon.edit(BEANS, status="approved")

    def edit(status=400, **fields):
        revision = lexicon.entry(own.id).revision
        return text_of(
            web.post(f"/entry/{own.id}/edit", data={"revision": revision, **fields}), status
        )

    assert "not the id of a synset" in edit(sense=own.senses[0].id, synsets="tell all")
    assert "lacks 'beans'" in edit(tree="spill/VERB/root milk/NOUN/obj>1")
    assert "tree: spill" in edit(200, form="spill the peas")
    assert lexicon.split(own.id, "come clean", [2])[1].status == "draft"
    lexicon.accept_constraints(own.id)
    assert not any(" 1 entries" in change.summary for change in lexicon.history())
    with pytest.raises(NotFoundError):
        lexicon.restore_sense(own.id, "never")
