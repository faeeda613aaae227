"""`info`, `check`, `backup` and `restore`, and the formats of lexicons."""

import json
import shutil
import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sample_lexicon import FORMATS, build, contents, write_inputs
from sqlalchemy import inspect, text

from phraseo import Lexicon, PhraseoError
from phraseo.schema import versions
from phraseo.schema.database import Database

SECOND_FORMAT = """
import sqlalchemy
from alembic import op

revision, down_revision = "9000", {!r}


def upgrade():
    op.add_column("changes", sqlalchemy.Column("reason", sqlalchemy.Text))
    {}
"""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def original(tmp_path_factory, inputs):
    return build(tmp_path_factory.mktemp("original"), inputs, database="sqlite")


@pytest.fixture
def lexicon(original, tmp_path, database):
    with Lexicon.restore(original, tmp_path / "lexicon", database=database) as lexicon:
        yield lexicon


def run_sql(lexicon, statement):
    with lexicon._parts[Database].writing() as connection:
        connection.execute(text(statement))


def every_byte(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_info_lists_the_lexicon_and_its_sources(cli, lexicon):
    own, *sources = cli("info", "--format", "json").json
    assert (own["language"], own["sizes"]["approved"]) == ("en", 1)
    assert own["sizes"]["entries"] == lexicon.entry_count()
    named = {row["name"]: row for row in sources}
    assert [row["kind"] for row in sources] == ["wordnet", "corpus", "entries", "neighbours"]
    assert named["news"]["bytes"] == sum(
        map(len, every_byte(lexicon.folder / "sources/2").values())
    )
    assert named["idioms"]["bytes"] is None
    shown = cli("info").out
    assert "1 approved" in shown
    assert named["news"]["checksum"][:12] in shown


def test_info_on_an_empty_lexicon_says_what_to_do(cli, make_lexicon):
    assert "phraseo import" in cli("info", on=make_lexicon().folder).err


def test_check_reports_contradictions_as_findings(cli):
    (found,) = cli("check", "--format", "json").json
    assert (found["expression"], found["constraint"]) == ("make a decision", "passive=required")


def test_check_mends_indexes_and_rebuilds_what_is_derived(cli, lexicon):
    hits = cli("search", "secret frequency=0", "--format", "json").json
    run_sql(lexicon, "DELETE FROM lookup_keys")
    run_sql(lexicon, "DELETE FROM entries WHERE form = 'give up'")
    run_sql(lexicon, "INSERT INTO entry_sources VALUES ('nobody', 'idioms')")
    run_sql(lexicon, "DELETE FROM search_terms")
    run_sql(lexicon, "UPDATE scores SET frequency = 99")
    (lexicon.folder / "derived" / ".cache.12345678.partial").touch()
    said = cli("check").err
    assert "indexed again" in said
    assert "half written: 1" in said
    assert lexicon.entry("spilled beans").form == "spill the beans"
    assert lexicon.entry("give up").sources == ("idioms",)
    assert cli("search", "secret frequency=0", "--format", "json").json == hits != []
    assert lexicon.check().repairs == []


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE entries SET document = '{}' WHERE form = 'give up'", "entry 'give up'"),
        ("UPDATE revisions SET document = '{' WHERE revision = 2", "differs from its history"),
        ("DELETE FROM changes WHERE id = 1", "changes are missing"),
        ("UPDATE annotations SET entry_id = 'gone'", "labelled entries are missing"),
        ("DELETE FROM synset_words WHERE form = 'walk'", "the table synset_words has"),
        ("UPDATE sources SET sizes = '{\"words\": 5}' WHERE name = 'news'", "words, not 5"),
        ("DROP TABLE links", "the table links is missing"),
    ],
)
def test_check_finds_damage_in_tables(cli, lexicon, statement, fault):
    run_sql(lexicon, statement)
    outcome = cli("check", fails=True)
    assert fault in outcome.out
    assert "backup" in outcome.err


@pytest.mark.parametrize("pattern", ["00001-*.shard", "counts.arrays", "checksums.json"])
@pytest.mark.parametrize("harm", ["flip", "delete"])
def test_check_finds_a_damaged_file_and_its_advice_works(cli, lexicon, inputs, pattern, harm):
    before = contents(lexicon)
    (file,) = lexicon.folder.glob(f"sources/2/{pattern}")
    data = bytearray(file.read_bytes())
    data[-70] ^= 1
    file.unlink()
    if harm == "flip":
        file.write_bytes(data)
    outcome = cli("check", "--format", "json", fails=True)
    assert [file.name in row["fault"] for row in outcome.json] == [True]
    assert "remove 'news' with 'phraseo remove --source'" in outcome.err
    cli("remove", "--source", "news")
    cli("import", "corpus", inputs / "news")
    cli("check", "--no-rebuild")
    assert contents(lexicon)["labels"] == before["labels"]


@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_sqlite_file_is_reported_and_left_alone(cli, original, tmp_path, start):
    folder = shutil.copytree(original, tmp_path / "damaged")
    with (folder / "lexicon.sqlite").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 40_000)
    before = every_byte(folder)
    assert "phraseo restore" in cli("check", on=folder, fails=True).err
    assert every_byte(folder) == before


def test_a_backup_restores_and_goes_on(cli, lexicon, tmp_path):
    before = contents(lexicon)
    cli("backup", tmp_path / "kept")
    cli("remove", "--source", "news")
    cli("restore", tmp_path / "kept", on=tmp_path / "again")
    cli("check", on=tmp_path / "again")
    with Lexicon(tmp_path / "again") as restored:
        assert contents(restored) == before
        restored.undo(restored.history("break the ice")[0].change)
        assert restored.entry("break the ice").note == ""


def test_backup_and_restore_overwrite_nothing(cli, lexicon, original, inputs, tmp_path):
    assert "already" in cli("backup", original, fails=True).err
    assert "not an empty folder" in cli("backup", inputs, fails=True).err
    assert "own files" in cli("backup", lexicon.folder / "derived" / "copy", fails=True).err
    assert "already" in cli("restore", original, fails=True).err
    assert "no lexicon" in cli("restore", inputs, on=tmp_path / "new", fails=True).err


def test_backups_are_whole_while_others_edit_import_and_remove(lexicon, inputs, tmp_path):
    stop, added = threading.Event(), []

    def work():
        with Lexicon(lexicon.folder) as other:
            while not stop.is_set():
                added.append(other.add(f"count {len(added)} sheep").id)
                other.import_corpus(inputs / "more")
                other.remove_source("more")

    worker = threading.Thread(target=work)
    worker.start()
    try:
        number = 0
        while worker.is_alive() and (number < 5 or len(added) < 3):
            acknowledged, number = [*added], number + 1
            with Lexicon(lexicon.backup(tmp_path / f"copy-{number}")) as copy:
                health = copy.check(rebuild=False)
                assert (health.damage, health.repairs) == ([], [])
                assert len([*copy.entries(acknowledged)]) == len(acknowledged)
        assert worker.is_alive()
    finally:
        stop.set()
        worker.join()


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    def release(last_step="pass"):
        scripts = shutil.copytree(versions.SCRIPTS, tmp_path / "migrations")
        source = SECOND_FORMAT.format(versions.VERSIONS[-1], last_step)
        (scripts / "versions" / "9000_next.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(versions, "SCRIPTS", scripts)
        monkeypatch.setattr(versions, "VERSIONS", (*versions.VERSIONS, "9000"))

    return release


def columns_of_changes(lexicon):
    return {
        column["name"] for column in inspect(lexicon._parts[Database].engine).get_columns("changes")
    }


def test_a_migration_backs_up_first(lexicon, next_format, monkeypatch):
    before, old = contents(lexicon), lexicon.info().format
    next_format()
    with Lexicon(lexicon.folder) as upgraded:
        assert (upgraded.info().format, contents(upgraded)) == ("9000", before)
        assert "reason" in columns_of_changes(upgraded)
    with pytest.raises(PhraseoError, match="upgraded while"):
        lexicon.add("hit the road")
    monkeypatch.undo()
    with Lexicon(lexicon.folder / "backups" / f"format-{old}") as kept:
        assert (contents(kept), kept.check().damage) == (before, [])


def test_a_migration_that_fails_changes_nothing(lexicon, next_format):
    next_format("op.execute('DROP TABLE no_such_table')")
    with pytest.raises(PhraseoError, match="no_such_table"):
        Lexicon(lexicon.folder)
    assert "reason" not in columns_of_changes(lexicon)
    assert lexicon.add("hit the road").revision == 1


@pytest.mark.parametrize("command", [["info"], ["check"], ["add", "hit the road"]])
def test_a_newer_format_is_refused_untouched(cli, lexicon, command):
    run_sql(lexicon, "UPDATE alembic_version SET version_num = '9000'")
    lexicon.close()
    before = every_byte(lexicon.folder)
    assert "Upgrade Phraseo" in cli(*command, fails=True).err
    assert every_byte(lexicon.folder) == before


def test_the_migrations_give_exactly_the_tables(make_lexicon):
    with make_lexicon()._parts[Database].reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), versions.all_tables()) == []


def test_every_migration_is_listed():
    scripts = sorted(file.name[:4] for file in versions.SCRIPTS.glob("versions/*.py"))
    assert scripts == list(versions.VERSIONS)


@pytest.mark.parametrize("stored", sorted(FORMATS.glob("*.zip")), ids=lambda file: file.stem)
def test_a_lexicon_of_each_format_opens_whole(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    with Lexicon(tmp_path) as old:
        assert contents(old) == json.loads((tmp_path / "contents.json").read_bytes())
        assert old.check().damage == []
        assert old.edit("spill the beans", note="Still mine.").revision == 3
