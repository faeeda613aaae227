"""What was typed, ticked or decided stays, and one key too many does no harm."""

from people import expect
from treebank import active, write
from workbench_sample import BEANS


def test_ticks_outlast_a_turn_of_the_page(person, lexicon, tmp_path):
    cooks = [active("spill", "bean", plural=True, subject=f"Cook{n}") for n in range(20)]
    lexicon.import_corpus(write(tmp_path, cooks, "cooks", "c"))
    ada = person()
    ada.page.goto(f"/concordance?q={BEANS}")
    ada.press("j", "Space")
    ada.send("]")
    ada.press("j", "Space")
    ada.sees("2 ticked, 1 of them on other pages")
    ada.send("e")
    assert [each.text.split()[0] for each in lexicon.entry(BEANS).examples] == ["They", "Cook7"]
    ada.send("c")
    expect(ada.page.locator("[name=line]:checked")).to_have_count(0)


def test_two_open_senses_are_both_kept(person, lexicon):
    ada = person()
    ada.open(BEANS)
    ada.press("1", "End")
    ada.type(" Unasked.")
    ada.page.get_by_label("Edit sense 2").click()
    ada.press("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    ada.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "Backspace", "Enter")
    ada.send("Control+Enter")
    assert lexicon.entry(BEANS).senses[1].definition == "To\nconfess."
    ada.sees("What you typed here is not saved yet.")
    ada.click("Save")
    assert lexicon.entry(BEANS).senses[0].definition == "To reveal a secret. Unasked."
    assert ada.asked == 0


def test_a_note_is_asked_about_and_kept(person, lexicon):
    ada = person()
    ada.page.goto(f"/entry/{lexicon.entry(BEANS).id}/annotate")
    ada.press("t")
    ada.type("a kitchen")
    ada.go("Concordance")
    assert ada.asked == 1
    ada.send("a")
    ada.send("l")
    assert [each.note for each in lexicon.judgements()] == ["a kitchen"]


def test_annotate_ends_on_a_page_that_labels_nothing(person, lexicon):
    ada, total = person(), lexicon.count(BEANS)
    ada.page.goto(f"/entry/{lexicon.entry(BEANS).id}/annotate?at={total}")
    ada.send("n")
    ada.sees("That was the last use.")
    ada.press("l")
    ada.send("ArrowLeft")
    expect(ada.page.locator("[aria-pressed=true]")).to_contain_text("non-literal")
    assert [each.label for each in lexicon.judgements()] == ["non-literal"]


def test_triage_keeps_its_marks_and_its_place(person, lexicon):
    ada = person()
    ada.go("Triage")
    forms = ada.page.locator(".candidate .lemma").all_inner_texts()
    ada.press("r", "r", "k", "k", "a")
    pressed = ada.page.locator("[aria-pressed=true]")
    expect(pressed).to_have_text(["Accept", "Reject"])
    ada.press("j")
    ada.send("o")
    ada.back()
    expect(ada.page.get_by_role("group", name=forms[2], exact=True)).to_be_focused()
    expect(pressed).to_have_text(["Accept", "Reject"])
    ada.press(*"j" * (len(forms) - 3), "a", "r", "r")
    expect(pressed).to_have_text(["Accept", "Reject", "Accept"])
    held = lexicon.verdicts(forms)
    assert [each.status for each in held.values()] == ["draft", "rejected", "draft"]
    ada.send("]")
    ada.sees("No candidate is left")


def test_one_cross_drops_one_constraint(person, lexicon):
    lexicon.edit(BEANS, constraints=["plural=usual", "beans:plural=required"])
    ada = person()
    ada.open(BEANS)
    ada.click("Remove the constraint plural=usual")
    [kept] = lexicon.entry(BEANS).constraints
    assert kept.strength == "required"
    ada.page.locator(".stated a.count").click()
    ada.sees("the bean was spilled")


def test_undoing_an_import_asks_first(person, lexicon, tmp_path):
    (listed := tmp_path / "more.txt").write_text("bite the bullet\nbreak the ice\n", "utf-8")
    lexicon.import_entries(listed)
    ada = person()
    ada.open("break the ice")
    ada.send("h")
    ada.click("Undo change")
    ada.sees("2 entries will be removed: bite the bullet, break the ice")
    assert lexicon.lookup("bite the bullet")
    ada.click("Undo it")
    assert not lexicon.lookup("bite the bullet")


def test_a_join_in_the_queue_is_shown_first(person, lexicon):
    lexicon.add("pull-up a chair")
    lexicon.add("pull up a chair", definition="To sit down.")
    ada, count = person(), lexicon.entry_count()
    ada.page.goto("/triage/variants")
    ada.page.get_by_role("group", name="pull-up a chair").focus()
    ada.send("m")
    ada.sees("Join the variant to the entry?")
    assert lexicon.entry_count() == count
    ada.send()
    ada.sees("Variants to decide")
    assert lexicon.entry_count() == count - 1
    assert ada.page.get_by_role("button", name="Join", pressed=True, disabled=True).count() == 1
