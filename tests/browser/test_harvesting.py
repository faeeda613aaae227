"""A sample of a text is imported, and an entry is harvested from its page."""

import pytest
from indexed_sample import write_text
from people import expect


@pytest.fixture
def lexicon(make_lexicon):
    pytest.importorskip("en_core_web_sm")
    made = make_lexicon()
    made.add("spill the beans")
    return made


def test_from_plain_text_to_harvested_lines(person, lexicon, tmp_path):
    ada = person()
    ada.upload(*write_text(tmp_path / "tales").glob("*.txt"))
    if not ada.page.get_by_label("Words to parse").count():
        with ada.page.expect_navigation():
            ada.page.get_by_label("Kind").select_option("text")
    ada.fill("Words to parse", "1,500")
    ada.click("Import")
    expect(ada.main).to_contain_text("indexed words", timeout=120_000)

    ada.page.goto(f"/entry/{lexicon.entry('spill the beans').id}")
    ada.sees("Only a sample of the text has been searched")
    ada.click("Harvest")
    expect(ada.main).to_contain_text("It is done.", timeout=120_000)
    ada.go("Back to the article")
    done = lexicon.harvested("spill the beans")
    assert done.lines >= 28
    ada.sees(f"{done.lines} lines from {done.words:,} words")
    expect(ada.page.get_by_role("button", name="Harvest")).to_have_count(0)
    ada.go("Concordance")
    expect(ada.page.locator("#total")).to_have_text(f"{done.lines} lines")
    ada.sees(f"{done.harvested} of them harvested")
