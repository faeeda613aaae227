"""The rules for other addresses are tried through the settings: nothing here listens on one."""

import io
import re
import socket

import pytest
from fastapi.testclient import TestClient
from treebank import active, write
from workbench_sample import BEANS, text_of

from phraseo import PhraseoError
from phraseo.web.access import MAX_BODY, Access
from phraseo.web.app import create_app

PASSWORD = "correct horse battery"
TEAM = Access(host="0.0.0.0", names=("lexicon.example",))
NEW = {"form": "give up"}


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr("phraseo.lexicon.storage.accounts.SCRYPT_COST", (2**8, 8, 1))


def client(lexicon, access=None, host="localhost"):
    app = create_app(lexicon, access)
    return TestClient(app, f"http://{host}", headers={"accept": "text/html"})


def signed_in(lexicon, role, access=TEAM):
    lexicon.add_account(role, PASSWORD, role)
    web = client(lexicon, access)
    assert web.post("/sign-in", data={"name": role, "password": PASSWORD}).url.path == "/"
    return web


@pytest.mark.parametrize(
    ("host", "alone", "shared"),
    [
        ("localhost:8000", 200, 200),
        ("127.0.0.1", 200, 200),
        ("[::1]:8000", 200, 200),
        ("LEXICON.example:443", 400, 200),
        ("192.0.2.7:8000", 400, 200),
        ("other.example", 400, 400),
        ("localhost.other.example", 400, 400),
        ("other.example@localhost", 400, 400),
        ("", 400, 400),
    ],
)
def test_foreign_hosts_are_refused(lexicon, host, alone, shared):
    public = Access("0.0.0.0", read_only=True, names=TEAM.names)
    for access, status in ((None, alone), (public, shared)):
        assert client(lexicon, access).get("/", headers={"host": host}).status_code == status


@pytest.mark.parametrize("header", ["forwarded", "x-forwarded-for", "x-forwarded-host"])
def test_a_proxy_does_not_make_its_visitors_editors(lexicon, header):
    passed_on = {header: "192.0.2.7"}
    assert client(lexicon).get("/", headers=passed_on).status_code == 403
    assert client(lexicon, Access(read_only=True)).get("/", headers=passed_on).status_code == 200
    assert signed_in(lexicon, "editor").get("/", headers=passed_on).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://localhost:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_cross_site_writes_are_refused(lexicon, headers):
    web = client(lexicon)
    assert web.post("/entries", data=NEW, headers=headers).status_code == 403
    assert web.post("/api/entries", json=NEW, headers=headers).status_code == 403
    assert lexicon.entry_count() == 0
    assert web.post("/entries", data=NEW, headers={"origin": "http://localhost"}).is_success


def test_large_requests_are_refused_and_every_answer_has_the_policy(lexicon):
    web, body = client(lexicon), b"x" * (MAX_BODY + 1)
    json = {"content-type": "application/json"}
    answers = [web.post("/api/text", content=each, headers=json) for each in (body, iter([body]))]
    assert [answer.status_code for answer in answers] == [413, 413]
    for answer in (*answers, web.get("/"), web.get("/nowhere"), web.get("/static/frame.css")):
        assert answer.headers["content-security-policy"].startswith("default-src 'none'")


@pytest.mark.parametrize("access", [TEAM, Access(names=TEAM.names), Access(sign_in=True)])
def test_serving_others_needs_accounts(lexicon, access):
    with pytest.raises(PhraseoError, match="add_account"):
        create_app(lexicon, access)


def routes(web):
    """Every page and call: the method, and a path that fits."""
    from phraseo.web.app import PAGES

    pages = [(r.path, r.methods) for module in PAGES for r in module.router.routes]
    calls = web.app.openapi()["paths"].items()
    for path, methods in (*pages, *calls):
        if not path.startswith("/sign-"):
            yield from (
                (each.upper(), re.sub("{.*}", "1", path.replace("{verdict}", "join")))
                for each in methods
            )


def test_nothing_is_read_or_written_without_signing_in(lexicon):
    lexicon.add_account("ada", PASSWORD)
    web = client(lexicon, TEAM)
    for method, path in routes(web):
        assert web.request(method, path, headers={"accept": "*/*"}).status_code == 401, path
    assert web.get("/search?q=a").url.params["next"] == "/search?q=a"


def test_readers_and_read_only_servers_write_nothing(lexicon):
    read_only = Access("0.0.0.0", read_only=True, sign_in=True)
    anonymous = client(lexicon, Access("0.0.0.0", read_only=True))
    for web in (anonymous, signed_in(lexicon, "reader"), signed_in(lexicon, "editor", read_only)):
        for method, path in routes(web):
            if method not in ("GET", "HEAD") and not path.endswith(("/text", "/sparql")):
                assert web.request(method, path).status_code == 403, path
        assert "Make it an entry" not in text_of(web.get("/expression?q=give+up"))


def test_annotators_label_but_neither_edit_nor_see_others_labels(lexicon, tmp_path):
    lexicon.import_corpus(write(tmp_path, [active("spill", "bean", plural=True)] * 2))
    entry = lexicon.add(BEANS)
    lexicon.label(BEANS, "s1", "embedded")
    web, label = signed_in(lexicon, "annotator"), {"line": "s2", "label": "unclear"}
    assert web.post(f"/api/entries/{entry.id}/labels", json=label).is_success
    assert lexicon.judgements()[-1].annotator == "annotator"
    assert web.post(f"/api/entries/{entry.id}/adjudications", json=label).status_code == 403
    assert web.post("/entries", data=NEW).status_code == 403
    for view in (
        "expression?",
        "concordance?",
        "concordance?download=1&",
        "api/article?",
        "api/lines?",
    ):
        answer = web.get(f"/{view}q={BEANS}")
        assert answer.is_success and not re.search("embedded|1 idiomatic", answer.text)
    for view in ("agreement?", "annotations?", "concordance?by=label&", "api/lines?label=both&"):
        assert web.get(f"/{view}q={BEANS}").status_code == 403


def test_sessions_follow_the_account(lexicon):
    web = signed_in(lexicon, "editor")
    assert web.post("/api/entries", json=NEW).is_success
    assert lexicon.history()[0].who == "editor"
    lexicon.change_account("editor", role="reader")
    assert web.post("/api/entries", json=NEW).status_code == 403
    lexicon.change_account("editor", password="another long one")
    assert web.get("/api/entries").status_code == 401
    assert web.get("/api/entries", auth=("editor", "another long one")).is_success
    again = {"name": "editor", "password": "another long one", "next": "//other.example/"}
    answer = web.post("/sign-in", data=again, follow_redirects=False)
    assert answer.headers["location"] == "/" and "HttpOnly" in answer.headers["set-cookie"]
    cookie = answer.headers["set-cookie"].partition(";")[0]
    web.post("/sign-out")
    assert web.get("/api/entries", headers={"cookie": cookie}).status_code == 401


def test_guesses_are_limited(lexicon):
    lexicon.add_account("ada", PASSWORD)
    web = client(lexicon, TEAM)
    for _ in range(5):
        assert "wrong" in text_of(web.post("/sign-in", data={"name": "ada", "password": "x"}), 401)
    assert web.post("/sign-in", data={"name": "ada", "password": PASSWORD}).status_code == 429
    assert web.get("/api/entries", auth=("ada", PASSWORD)).status_code == 429
    elsewhere = TestClient(web.app, "http://localhost", client=("192.0.2.9", 1))
    assert elsewhere.get("/api/entries", auth=("ada", PASSWORD)).is_success


def test_account_commands(cli, lexicon, monkeypatch):
    def typing(password, *command, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\n"))
        return cli("account", *command, **options)

    assert "10" in typing("short", "add", "ada", fails=True).err
    assert "Did you mean" in typing(PASSWORD, "add", "ada", "--role", "editr", fails=True).err
    typing(PASSWORD, "add", "ada", "--role", "annotator")
    assert "already" in typing(PASSWORD, "add", "Ada", fails=True).err
    assert cli("account", "list", "--format", "json").json == [{"name": "ada", "role": "annotator"}]
    assert not any(PASSWORD.encode() in f.read_bytes() for f in lexicon.folder.glob("*.sqlite*"))
    typing("another long one", "change", "ada", "--password", "--role", "reader")
    assert lexicon.authenticate("ada", "another long one").role == "reader"
    assert not lexicon.authenticate("ada", PASSWORD) and not lexicon.authenticate("bo", PASSWORD)
    cli("account", "remove", "ada")
    assert "no account" in cli("account", "remove", "ada", fails=True).err


def test_serve_explains_why_it_cannot_start(cli):
    assert "account add" in cli("serve", "--sign-in", "--port", 0, fails=True).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli("serve", "--port", taken.getsockname()[1], fails=True).err


@pytest.mark.parametrize("role", ["reader", "annotator", "editor"])
def test_only_editors_get_the_notes(lexicon, role):
    entry = lexicon.edit(lexicon.add(BEANS, definition="Tell."), note="Confidential.")
    web = signed_in(lexicon, role)
    for address in (
        f"/entry/{entry.id}",
        f"/entry/{entry.id}?format=json",
        "/history",
        "/export?format=csv",
        f"/api/entries/{entry.id}",
        f"/api/article?q={entry.id}",
        "/api/changes",
    ):
        answer = web.get(address)
        assert answer.status_code == 200
        assert ("Confidential" in answer.text) == (role == "editor"), address
    assert "Confidential" not in web.get(f"/entry/{entry.id}?format=turtle").text


def test_an_editor_answers_an_offer_on_the_page(lexicon, tmp_path):
    file = tmp_path / "list.csv"
    file.write_text(f"expression,definition\n{BEANS},To tell a secret.\n", "utf-8")
    lexicon.import_entries(file)
    lexicon.edit(BEANS, status="approved")
    file.write_text(f"expression,definition\n{BEANS},To tell a big secret.\n", "utf-8")
    lexicon.import_entries(file)
    entry, web = lexicon.entry(BEANS), client(lexicon)
    assert "a big secret" in web.get(f"/entry/{entry.id}").text
    web.post(f"/entry/{entry.id}/edit", data={"revision": entry.revision, "offer": "accept"})
    assert lexicon.entry(BEANS).senses[0].definition == "To tell a big secret."
