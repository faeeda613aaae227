"""The dictionary for readers, as a site, a PDF and a Word file."""

import io
import re
import shutil
import zipfile
from importlib.resources import files
from urllib.parse import urldefrag

import docx
import lxml.html
import pytest
from fastapi.testclient import TestClient
from full_articles import BEANS, HEBREW, HOSTILE, ROOF, fill
from pypdf import PdfReader
from treebank import active, write
from workbench_sample import finished

from phraseo import InputError, Lexicon, PhraseoError
from phraseo.model.dimensions import DIMENSIONS
from phraseo.model.entry import Example
from phraseo.model.phrasebook import phrasebook
from phraseo.web.app import create_app

FORMS = ("html", "pdf", "docx")


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    with Lexicon.create(folder / "lexicon") as lexicon:
        fill(lexicon, folder).publish(
            "html", folder / "html", title="Idioms <&>", preface="One.\n\nTwo."
        )
        for form in FORMS[1:]:
            lexicon.publish(form, folder / form)
    return folder


def pages(site):
    return {page: lxml.html.fromstring(page.read_bytes()) for page in sorted(site.rglob("*.html"))}


def text_in(path):
    if path.is_dir():
        texts = [page.text_content() for page in pages(path).values()]
    elif zipfile.is_zipfile(path):
        texts = [paragraph.text for paragraph in docx.Document(path).paragraphs]
    else:
        texts = [re.sub("[-\xad]\n", "", page.extract_text()) for page in PdfReader(path).pages]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("form", FORMS)
def test_each_form_says_the_same_and_nothing_private(published, form):
    text = text_in(published / form)
    for said in (
        *("Idioms <&>", "One. Two.", "used with friends and family", "[1] theirs 2: CC BY-SA 4.0"),
        *(
            "1 informal To reveal a secret. [1]",
            "vuotare il sacco",
            "Who spilled the beans? a letter",
        ),
        *("Of criminals.", "Often with about. Also with on.", "From racing.", HOSTILE),
        "As a play on words: spill the tea. Always with beans in the plural. "
        "Rarely in the passive.",
        *("You can say roof or ceiling (US).", "A play on spill the beans.", "spill the beans (2)"),
    ):
        assert said.replace(" ", "") in text.replace(" ", "")
    for hidden in ("private", "gaff", "To reveal everything", "used at sea", "slang"):
        assert hidden not in text
    assert re.search(r"bean ?spill the beans.*ceiling ?hit the roof", text)


def test_the_site_stands_alone_and_no_link_dangles(published):
    site = pages(published / "html")
    assert len(list((published / "html" / "entries").iterdir())) == 4
    for path, page in site.items():
        assert [each.get("src").split("/")[-1] for each in page.iter("script")] == ["search.js"]
        for address in set(page.xpath("//@href | //@src")) - {"data:,"}:
            file, place = urldefrag(address)
            target = (path.parent / file).resolve()
            assert target.is_file() and target.is_relative_to(published / "html")
            assert not place or site[target].get_element_by_id(place) is not None
    assert not re.search("private|gaff", (published / "html" / "search-data.js").read_text("utf-8"))
    turned = [each for page in site.values() for each in page.xpath("//p[@dir='rtl']/bdi")]
    assert [(each.text, each.get("lang")) for each in turned] == [(HEBREW, "he")]


def test_the_pdf_has_running_heads_links_and_page_numbers(published):
    body, index = PdfReader(published / "pdf").pages[2:]
    assert re.match(r"come clean\s*3\s*spill the tea", body.extract_text())
    assert len(body.annotations) >= 6
    assert re.search(r"bean\s+spill the beans\s+3", index.extract_text())


def test_the_word_file_uses_named_styles_and_bookmarks(published):
    document = docx.Document(published / "docx")
    entries = [each for each in document.paragraphs if each.style.name == "Entry"]
    assert [(each.text, each.runs[0].style.name) for each in entries] == [
        (form, "Headword") for form in ("come clean", ROOF, BEANS, "spill the tea")
    ]
    body = document.element.body
    assert not body.xpath(".//w:r/w:rPr/*[not(self::w:rStyle or self::w:lang or self::w:rtl)]")
    assert {*body.xpath(".//w:hyperlink/@w:anchor")} == {*body.xpath(".//w:bookmarkStart/@w:name")}
    assert [each.text for each in body.xpath("w:p[w:pPr/w:bidi]")] == [HEBREW]
    assert body.xpath(".//w:cols/@w:num") == ["1", "2", "2"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_sites_search_forgives_inflection_on_a_phone(published):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 320, "height": 640})
        page.goto((published / "html" / "index.html").as_uri())
        for typed, found in {
            "came clean": "come clean",
            "He was hitting the ceilings": ROOF,
            "constructor bean": BEANS,
            "spill the t": "spill the tea",
            "sacco": BEANS,
        }.items():
            page.get_by_role("searchbox").fill(typed)
            expect(page.locator("#results a").first).to_have_text(found)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(BEANS)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert Axe().run(page).response["violations"] == []


def test_a_new_edition_replaces_only_its_own_pages(cli, lexicon, tmp_path):
    site = tmp_path / "site"
    fill(lexicon, tmp_path)
    told = cli("export", "html", "-o", site, "--query", "language:en", "--title", "Mine").err
    assert "not approved: 1" in told and "private draft" in text_in(site)
    (site / "CNAME").write_text("example.org", "utf-8")
    assert "Links left out" in cli("export", "html", "-o", site).err
    assert "gaff" not in text_in(site) and "Mine" in text_in(site) and (site / "CNAME").exists()
    for taken in (tmp_path, tmp_path / "theirs.csv", lexicon.folder, lexicon.folder / "derived"):
        cli("export", "html", "-o", taken, fails=True)
    assert not (tmp_path / "index.html").exists()


def test_nothing_is_written_when_nothing_can_be(lexicon, tmp_path):
    lexicon.add(BEANS, definition="A letter that no font has: \U0010fffd")
    with pytest.raises(InputError, match="no entry is approved"):
        lexicon.publish("pdf", tmp_path / "a")
    with pytest.raises(InputError, match="need a corpus"):
        lexicon.publish("pdf", tmp_path / "a", query="beans", frequency=True)
    with pytest.raises(PhraseoError, match="could not be displayed"):
        lexicon.publish("pdf", tmp_path / "a", query="beans", title="Lost")
    assert not (tmp_path / "a").exists()
    lexicon.publish("docx", tmp_path / "a", query="beans")
    assert "Lost" not in text_in(tmp_path / "a")


def test_a_band_needs_five_uses_and_credits_its_corpus(lexicon, tmp_path):
    sentences = [active("spill", "bean", plural=True)] * 5 + [active("hit", "roof")] * 4
    lexicon.import_corpus(write(tmp_path, sentences, "kitchen"), licence="CC0")
    fill(lexicon, tmp_path).publish("docx", tmp_path / "a", frequency=True)
    text = text_in(tmp_path / "a")
    assert text.count("very common") == text.count(f"{BEANS} very common") == 1
    assert "kitchen: CC0" in text


def test_a_german_dictionary_speaks_and_sorts_in_german(make_lexicon, tmp_path):
    lexicon = make_lexicon("de")
    for form in ("zu Kreuze kriechen", "Ärger machen", "Angst haben"):
        lexicon.add(
            form, definition="Etwas tun.", status="approved", constraints=["passive=forbidden"]
        )
    lexicon.publish("docx", tmp_path / "a")
    assert re.search(
        "A Angst haben Etwas tun. Variation Nie im Passiv. Ärger machen "
        ".* Z zu Kreuze.* Ärger Ärger",
        text_in(tmp_path / "a"),
    )


def test_every_phrasebook_words_the_same_things():
    english = phrasebook("en")
    stated = {f"{name}={value}" for name, each in DIMENSIONS.items() for value in each.values}
    assert stated ^ {*english.features} == {"decomposability=no", "decomposability=yes"}
    for file in (files("phraseo") / "data" / "phrasebooks").iterdir():
        for part in ("words", "strengths", "features"):
            ours, theirs = (getattr(book, part) for book in (english, phrasebook(file.name[:-5])))
            assert {n: "{}" in text for n, text in theirs.items()} == {
                n: "{}" in text for n, text in ours.items()
            }


def test_the_workbench_gives_the_site_as_an_archive(lexicon, tmp_path):
    web = TestClient(create_app(fill(lexicon, tmp_path)), base_url="http://localhost")
    done = finished(web, web.post("/publish", data={"format": "html"}))
    archive = zipfile.ZipFile(io.BytesIO(web.get(f"{done.url}/file").content))
    assert b"A dictionary of expressions" in archive.read("index.html")


def test_an_article_says_each_thing_once_and_for_the_right_senses(lexicon, tmp_path):
    lexicon.add("keep at it", definition="To go on.", status="approved")
    lexicon.add("give up", definition="To stop.", constraints=["passive=forbidden"])
    lexicon.edit("give up", definition="To hand over.", status="approved")
    lexicon.edit("give up", sense=2, constraints=["passive=usual"])
    lexicon.edit("give up", examples=["x" * 200], links=["antonym=keep at it"])
    lexicon.edit("keep at it", links=["antonym=give up @1"])
    for form in ("docx", "pdf"):
        lexicon.publish(form, tmp_path / form)
    assert re.search(
        "1 To stop. How it varies Never in the passive. Opposite keep at it 2 To hand over. "
        "How it varies Usually in the passive. Any sense x+ K keep at it To go on. "
        r"Opposite give up \(1\) [^;]",
        text_in(tmp_path / "docx"),
    )
    assert max(map(len, re.findall("x+", text_in(tmp_path / "pdf")))) < 60


def test_filing_citations_and_a_renamed_label_in_a_link(lexicon, tmp_path):
    examples = [Example("We make up.", "news news-12"), Example("Make up!", "news s3")]
    for form in ("to make up", "to the point", "no way"):
        lexicon.add(form, definition="So.", examples=examples, status="approved")
    lexicon.edit("no way", links=["see=to the point # informal, of people"])
    lexicon.rename_usage_label("informal", "chatty")
    lexicon.publish("docx", tmp_path / "a")
    assert re.search(
        r"M to make up .*up\. news-12 .*up! news s3 "
        r"N no way .*\(chatty, of people\) T to the point",
        text_in(tmp_path / "a"),
    )
