"""From an empty folder to a dictionary, with no command but `serve`."""

import zipfile
from pathlib import Path

import pytest
from people import expect, program
from treebank import everyday, write
from wordnet_samples import write_princeton
from workbench_sample import served

from phraseo import Lexicon

GUIDES = Path(__file__).parents[2] / "docs" / "guides"


@pytest.fixture
def folder(tmp_path):
    (empty := tmp_path / "idioms").mkdir()
    return empty


def test_from_an_empty_folder_to_a_dictionary(visitor, folder, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.title = "Budget"
    book.active.append(["paper", 12])
    sheet = book.create_sheet("Found")
    for row in [("A", "B", "C"), ("spill", "the beans", "To tell."), ("buy", "time", "To delay.")]:
        sheet.append(row)
    book.save(tmp_path / "found.xlsx")
    (western := tmp_path / "more.txt").write_bytes("earn a crust\nhave déjà vu\n".encode("cp1252"))
    write_princeton(wordnet := tmp_path / "wordnet")

    with served(folder) as (address, _):
        ada = visitor(address)
        ada.click("Make the lexicon")
        ada.sees("How to begin")

        ada.upload(tmp_path / "found.xlsx")
        ada.sees("To delay.")
        ada.page.get_by_label("read the sheet Found").check()
        ada.page.get_by_label("it has headings").last.check()
        for number, field in enumerate(("expression", "expression", "definition"), 1):
            ada.page.get_by_label(f"Column {number} Found").select_option(field)
        ada.click("Show the plan")
        ada.sees("would bring 2 expressions, 2 new entries")
        ada.click("Import")
        ada.sees("It is done.")

        ada.upload(western)
        ada.sees("some letters cannot be read")
        ada.page.get_by_label("Encoding").select_option("cp1252")
        ada.click("Show the plan")
        expect(ada.page.locator(".plan")).to_contain_text("have déjà vu")
        ada.click("Import")
        ada.sees("It is done.")

        for files in ([write(tmp_path, everyday() * 12, "kitchen")], [*wordnet.iterdir()]):
            ada.upload(*files)
            ada.click("Import")
            ada.sees("It is done.")
        ada.go("Sources")
        ada.click("Build a space")
        ada.sees("It is done.")
        ada.go("Sources")
        ada.go("Remove more")
        ada.sees("2 entries and 0 senses go with it")
        ada.click("Remove it")
        ada.sees("It is done.")

        ada.go("New entry")
        ada.type("cook the books")
        ada.fill("Definition", "To falsify accounts.")
        ada.click("Make the entry")
        ada.click("Approve")
        ada.open("spill the beans")
        ada.send("c")
        ada.sees("144 lines")
        ada.press("j", "Space")
        ada.send("e")
        ada.click("Approve")

        ada.go("Publish")
        ada.fill("Title", "Kitchen Idioms")
        ada.click("Make a site")
        with zipfile.ZipFile(ada.download("Download dictionary.zip")) as site:
            text = "".join(site.read(n).decode() for n in site.namelist() if n.endswith(".html"))
        assert all(each in text for each in ("Kitchen Idioms", "To falsify accounts.", "To tell."))
        assert "To delay." not in text

        ada.go("Sources")
        ada.click("Back up")
        with zipfile.ZipFile(ada.download("Download idioms")) as backup:
            backup.extractall(tmp_path / "kept")
        ada.page.close()
    with Lexicon(tmp_path / "kept") as kept:
        assert kept.count("spill the beans") == 144 and not kept.lookup("earn a crust")
    assert not [*folder.glob(".workbench*")]


def test_the_demo_can_be_cancelled_and_made(visitor, folder):
    with served(folder) as (address, _):
        ada = visitor(address)
        ada.click("Make the demo")
        ada.click("Cancel")
        ada.sees("nothing of it was kept")
        assert [*folder.glob("[!.]*")] == []
        ada.click("Make the demo")
        expect(ada.main).to_contain_text("Ways to search", timeout=300_000)
        ada.open("spill the beans")
        ada.sees("model-written")
        ada.page.close()


def test_the_main_path_in_firefox(folder, tmp_path):
    driver = pytest.importorskip("marionette_driver")
    from marionette_driver.marionette import Marionette

    (saved := tmp_path / "saved").mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(saved)}
    firefox = Marionette(
        bin=program("firefox-esr", "firefox"),
        headless=True,
        port=0,
        prefs=settings,
        gecko_log=str(tmp_path / "firefox.log"),
    )

    def until(condition):
        passing = (driver.errors.MarionetteException,)
        return driver.Wait(firefox, 120, ignored_exceptions=passing).until(lambda _: condition())

    def find(path):
        return until(lambda: firefox.find_element("xpath", path))

    def click(name):
        find(f"//*[self::a or self::button][starts-with(., '{name}')]").click()

    def sees(text):
        find(f"//main[contains(., '{text}')]")

    with served(folder) as (address, _):
        try:
            firefox.start_session()
            firefox.navigate(address)
            click("Make the lexicon")
            for name in ("idioms.csv", "sample.conllu"):
                click("Sources")
                find("//input[@type='file']").send_keys(str(GUIDES / name))
                click("Upload")
                sees("The first rows")
                click("Import")
                sees("It is done.")
            find("//input[@id='finder']").send_keys("spill the b")
            find("//li[@role='option']").click()
            sees("To reveal a secret.")
            find("//main").send_keys("s")
            find("//details[@open]//textarea").send_keys("To confess.")
            click("Add the sense")
            sees("sense 2 added")
            click("Approve")
            sees("draft → approved")
            find("//main").send_keys("a")
            sees("Use 1 of")
            find("//main").send_keys("2")
            sees("has labelled 1")
            click("Publish")
            click("Make a Word file")
            click("Download")
            until(lambda: zipfile.is_zipfile(saved / "dictionary.docx"))
        finally:
            firefox.cleanup()
    with zipfile.ZipFile(saved / "dictionary.docx") as document:
        assert b"To confess." in document.read("word/document.xml")
