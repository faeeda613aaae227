"""Uploads and long work, through a real server."""

import io
import time
from itertools import product

import httpx
import openpyxl
import pytest
from filelock import FileLock
from workbench_sample import finished, parsed, sent, served, serving, text_of

from phraseo import Lexicon, NotReadyError
from phraseo.web.access import MAX_UPLOAD
from phraseo.web.background.imports import guessed_kind

LIST = ("idioms.csv", "expression,definition\nbuy time,To delay.\n")
MANY = "".join(
    f"take the {a}{b}{c}ation\n"
    for a, b, c in product("bdfgklmnprstvz", "aeiouy", "bcdfghklmnprstvz")
)


def browsing(address):
    settings = {"follow_redirects": True, "trust_env": False, "timeout": 120}
    return httpx.Client(base_url=address, headers={"accept": "text/html"}, **settings)


@pytest.fixture
def web(lexicon):
    with serving(lexicon) as address, browsing(address) as client:
        yield client


def uploaded(web, file=LIST, **fields):
    return finished(web, web.post("/uploads", files={"file": file}, data=fields))


def test_an_import_needs_its_plan_and_happens_once(web, lexicon):
    page = uploaded(web)
    assert "would bring 1 expression, 1 new entry" in text_of(page) and not lexicon.sources()
    renamed = finished(web, sent(web, page, action="import", name="mine"))
    assert "mine would bring" in text_of(renamed) and not lexicon.sources()
    assert "Someone has worked on" in text_of(sent(web, page, action="import"), 409)
    assert "It is done." in text_of(finished(web, sent(web, renamed, action="import")))
    assert "no longer waiting" in text_of(sent(web, renamed, action="import"), 404)
    assert [source.name for source in lexicon.sources()] == ["mine"]
    assert not [*lexicon.folder.rglob("idioms.csv")]
    again = finished(web, sent(web, uploaded(web), action="import"))
    assert "Nothing was stored." in text_of(again)


def test_a_request_names_no_path(web, lexicon, tmp_path):
    (private := tmp_path / "private.toml").write_text("kick the bucket", "utf-8")
    page = uploaded(web, (f"../../{private}", "buy time"), kind="corpus")
    assert private.read_text("utf-8") == "kick the bucket"
    assert "Import private.toml" in text_of(page) and str(lexicon.folder) not in page.text
    assert "Unknown scheme" in text_of(sent(web, page, action="import", dialect=private), 400)
    failed = finished(web, sent(web, page, action="import"))
    assert "private.toml, line 1" in text_of(failed) and ".workbench" not in failed.text
    assert "No whole file" in text_of(web.post("/uploads", data={"file": str(private)}), 400)


def test_an_upload_past_the_limit_is_refused(web, lexicon, monkeypatch):
    assert f"{MAX_UPLOAD // 10**9} GB" in text_of(web.get("/sources"))
    monkeypatch.setattr("phraseo.web.access.MAX_UPLOAD", 3 * 10**6)
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="big.txt"\r\n\r\n'
    body = [head, *[b"x" * 10**5] * 31]
    kind = {"content-type": "multipart/form-data; boundary=b"}
    for content in (b"".join(body), iter(body)):
        assert "An upload may hold" in text_of(
            web.post("/uploads", content=content, headers=kind), 413
        )
    assert not [*lexicon.folder.rglob("big.txt")]


@pytest.mark.parametrize("ending", ["cancel", "terminate", "kill"])
def test_an_import_that_ends_halfway_leaves_the_old_state(lexicon, ending):
    lexicon.add("buy time")
    listed = "".join(MANY.replace("take", verb) for verb in ("take", "make", "give", "keep"))
    with served(lexicon.folder) as (address, process), browsing(address) as web:
        page = sent(web, uploaded(web, ("many.txt", listed)), action="import")
        while lexicon.entry_count() == 1:
            time.sleep(0.005)
        with lexicon.unchanged({}):  # the import waits between two of its parts
            assert 1 < lexicon.entry_count() < listed.count("\n")
            [held] = lexicon.folder.glob("sources/*.lock")
            sent(web, page) if ending == "cancel" else getattr(process, ending)()
            with FileLock(held, timeout=50):
                pass  # its process has ended
        if ending == "cancel":
            assert "nothing of it was kept" in text_of(finished(web, web.get(page.url)))
            assert lexicon.entry_count() == 1
    with Lexicon(lexicon.folder) as reopened:
        assert reopened.entry_count() == 1 and not reopened.sources()


def test_pages_do_not_wait_for_the_index(lexicon, tmp_path):
    with serving(lexicon) as address, browsing(address) as web:
        (listed := tmp_path / "many.txt").write_text(MANY, "utf-8")
        lexicon.import_entries(listed)
        with lexicon.without_waiting():
            assert not lexicon.search("take").complete
            with pytest.raises(NotReadyError):
                lexicon.search("pmi>0")
        first = web.get("/search?q=take")
        assert "not in the search yet" in text_of(first, 202)
        assert parsed(finished(web, first)).findtext(".//h1") == "1,344 entries"


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.append(["expression"])
    book.active.append(["not this one"])
    for row in (["Notes", "A", "B", "C"], *rows):
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(saved := io.BytesIO())
    return "idioms.xlsx", saved.getvalue()


def test_a_new_version_keeps_the_sheet_and_the_columns(web, lexicon):
    row = ["private", "To delay.", "buy", "time"]
    menus = ["nothing", "definition", "expression", "expression"]
    page = uploaded(web, workbook(row))
    chosen = dict(parsed(page).find(".//main//form").form_values())
    chosen |= {"sheet": "Data", "headed-1": "1", "column-1": menus, "action": "plan"}
    finished(web, sent(web, finished(web, web.post(page.url, data=chosen)), action="import"))
    page = uploaded(web, workbook(row, ["", "To die.", "bite", "the dust"]))
    assert "taken from the earlier version, idioms-Data" in text_of(page)
    assert [menu.value for menu in parsed(page).xpath("//*[@name='column-1']")] == menus
    assert "It is done." in text_of(finished(web, sent(web, page, action="import")))
    held = {e.form: (e.senses[0].definition, e.note) for e in lexicon.entries()}
    assert held == {"buy time": ("To delay.", ""), "bite the dust": ("To die.", "")}
    assert len(lexicon.sources()) == 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_new_version_keeps_the_encoding_unless_it_is_unicode(web, lexicon, encoding):
    page = uploaded(web, ("a.txt", "have déjà vu\n".encode("cp1252")))
    assert "'Western European (Windows)'" in text_of(page) and "0x" not in text_of(page)
    page = finished(web, sent(web, page, action="plan", encoding="cp1252", name="mine"))
    finished(web, sent(web, page, action="import"))
    page = uploaded(web, ("a.txt", "have déjà vu\nmake a façade\n".encode(encoding)))
    finished(web, sent(web, page, action="import"))
    assert lexicon.entry("make a façade", exact=True).sources == ("mine",)


def test_triage_serves_its_old_rows_until_the_new_are_found(sample_lexicon, tmp_path):
    with serving(sample_lexicon) as address, browsing(address) as web:
        first = parsed(finished(web, web.get("/triage"))).xpath("//*[@name='expression']/@value")
        (listed := tmp_path / "one.txt").write_text(first[0], "utf-8")
        sample_lexicon.import_entries(listed)
        page = web.get("/triage")
        assert parsed(page, 202).xpath("//*[@name='expression']/@value") == first
        assert first[0] not in parsed(finished(web, page)).xpath("//*[@name='expression']/@value")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Mary hit the roof when the bill came.", "text"),
        ("Hit the roof: to become very angry.", "entries"),
        ("let the cat out of the bag", "entries"),
    ],
)
def test_short_sentences_are_taken_for_text(tmp_path, line, kind):
    (file := tmp_path / "upload.txt").write_text(f"{line}\n\n" * 9)
    assert guessed_kind(file) == kind
