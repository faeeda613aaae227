import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from phraseo import Lexicon
from phraseo.cli import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside a checkout."""
    if not SHARED.is_dir():
        pytest.skip("the research data (../shared/data) is not here")
    return SHARED


@pytest.fixture
def make_lexicon(tmp_path):
    """Make empty lexicons: `make_lexicon("it")`."""
    made = []

    def make(language="en"):
        made.append(Lexicon.create(tmp_path / f"lexicon-{len(made)}", language))
        return made[-1]

    yield make
    for lexicon in made:
        lexicon.close()


@pytest.fixture
def lexicon(make_lexicon):
    return make_lexicon()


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
