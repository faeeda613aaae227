import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from phraseo import Lexicon
from phraseo.cli import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
SERVER = os.environ.get("PHRASEO_TEST_DATABASE")
COMPLETE = os.environ.get("PHRASEO_TEST_COMPLETE")
NO_DATA = "the research data (../shared/data) is not here"
NO_SERVER = "PHRASEO_TEST_DATABASE names no PostgreSQL server (see .ci/postgres)"


def _judged(report):
    """With PHRASEO_TEST_COMPLETE, a test may skip only for want of the data or of a server."""
    if COMPLETE and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason not in (NO_DATA, NO_SERVER):
            report.outcome = "failed"
            report.longrepr = f"PHRASEO_TEST_COMPLETE allows no skip for this reason: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _judged((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _judged((yield))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside a checkout."""
    if not SHARED.is_dir():
        pytest.skip(NO_DATA)
    return SHARED


class Schemas:
    """Called, it gives the address of a new, empty schema."""

    def __init__(self, server):
        self.server, self.names = server, []

    def __call__(self):
        self.names.append(name := f"test_{uuid4().hex}")
        self.server.execute(f"CREATE SCHEMA {name}")
        return f"{SERVER}{'&' if '?' in SERVER else '?'}options=-csearch_path%3D{name}"

    def keep_first(self, count):
        while len(self.names) > count:
            self.server.execute(f"DROP SCHEMA {self.names.pop()} CASCADE")


@pytest.fixture(scope="session")
def new_server_database():
    """Schemas on the server that PHRASEO_TEST_DATABASE names."""
    if not SERVER:
        pytest.skip(NO_SERVER)
    import psycopg

    with psycopg.connect(SERVER, autocommit=True) as server:
        yield (schemas := Schemas(server))
        schemas.keep_first(0)


@pytest.fixture(autouse=bool(SERVER))
def _drop_the_schemas_of_a_test(new_server_database):
    """Thousands of schemas slow the server down. Fixtures of a wider scope made theirs before."""
    count = len(new_server_database.names)
    yield
    new_server_database.keep_first(count)


@pytest.fixture(scope="session", autouse=bool(SERVER))
def _lexicons_on_the_server(new_server_database):
    """With a server, every lexicon that names no database is made there."""
    create = Lexicon.create

    def on_server(folder, language="en", *, database=None):
        return create(folder, language, database=database or new_server_database())

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lexicon, "create", on_server)
        yield


@pytest.fixture
def database(request):
    """An empty database of the kind that the tests run on."""
    return request.getfixturevalue("new_server_database")() if SERVER else "sqlite"


@pytest.fixture
def make_lexicon(tmp_path):
    """Make empty lexicons: `make_lexicon("it")`, or `make_lexicon(database="sqlite")`."""
    made = []

    def make(language="en", **options):
        made.append(Lexicon.create(tmp_path / f"lexicon-{len(made)}", language, **options))
        return made[-1]

    yield make
    for lexicon in made:
        lexicon.close()


@pytest.fixture
def lexicon(make_lexicon):
    return make_lexicon()


@pytest.fixture(scope="session")
def sample_backup(tmp_path_factory):
    from workbench_sample import build  # it needs the web extra

    return build(tmp_path_factory.mktemp("workbench"))


@pytest.fixture
def sample_lexicon(sample_backup, tmp_path, database):
    """A copy of the workbench's sample, opened by ada."""
    with Lexicon.restore(sample_backup, tmp_path / "copy", database=database) as opened:
        opened.user = "ada"
        yield opened


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(lexicon, capsys):
    """Run a command on the `lexicon` fixture, or `on` another; it must succeed unless `fails`."""

    def call(*arguments, fails=False, on=None):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            run(["-L", str(on or lexicon.folder), *map(str, arguments)])
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert bool(outcome.code) == fails, outcome.err
        return outcome

    return call


@pytest.fixture
def server():
    """A server of our own, which notes what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.asked.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.asked, httpd.url = [], f"http://127.0.0.1:{httpd.server_port}/x"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()
