"""What holds for all commands: help, option names, completion, locales, pipes and start-up."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import combinations

import pytest
import typer

import phraseo
from phraseo import Lexicon
from phraseo.cli import application
from phraseo.commands.overview import TASKS
from phraseo.exporters.rdf import SYNTAXES
from phraseo.schema.database import Database

PHRASEO = [sys.executable, "-m", "phraseo"]
ROOT = typer.main.get_command(application())
HEAVY = {
    *("polars", "scipy", "sklearn", "faiss", "networkx", "nltk", "lark", "simplemma"),
    *("pyoxigraph", "alembic", "spacy", "torch", "fastapi", "dask", "psycopg", "rdflib"),
}
WHOLE = (
    "harvest",
    "show",
    "info",
    "check",
    "graph path",
    "refit",
    "train",
    "learn",
    "tag",
    "evaluate",
    "export",
    "account",
)
"""Commands whose result is one thing, and no list to cut short."""


def commands(group=ROOT, above=""):
    for name, command in group.commands.items():
        yield f"{above}{name}", command
        if hasattr(command, "commands"):
            yield from commands(command, f"{above}{name} ")


def launch(*arguments, env=None, **options):
    return subprocess.run(
        [*PHRASEO, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        **options,
    )


def test_every_command_and_option_has_help():
    lacking = [name for name, command in commands() if not command.help]
    lacking += [f"{n} {p.name}" for n, command in commands() for p in command.params if not p.help]
    assert lacking == []


def test_help_lists_every_command_once_under_its_task(cli):
    assert sorted(" ".join(TASKS.values()).split()) == sorted(ROOT.commands)
    page = cli("--help").out
    assert page.index("Start:\n  demo") < page.index("Look up:") < page.index("  backup")
    assert cli("--version").out.startswith("phraseo 0.")


def test_no_help_is_cut_off(cli):
    for name, group in [("", ROOT), *commands()]:
        if hasattr(group, "commands"):
            listed = cli(*name.split(), "--help").out.partition("Options:")[2]
            assert listed and "..." not in listed, name


@pytest.mark.parametrize(
    "words",
    [
        "show -L {} give_up",
        "show give_up --lexicon={}",
        "graph give_up -L {}",
        "graph -L {} give_up",
        "graph -L {} neighbourhood give_up",
        "export -L {} turtle",
    ],
)
def test_the_folder_may_be_named_after_the_command(cli, make_lexicon, words):
    other = make_lexicon()
    other.add("give up", definition="To surrender.")
    assert "To surrender." in cli(*(word.format(other.folder) for word in words.split())).out


def test_a_value_that_looks_like_the_folders_option_stays_a_value(cli, lexicon):
    cli("add", "give up", "--note", "-L")
    assert lexicon.entry("give up").note == "-L"


def test_listings_take_a_limit_and_options_are_spelled_alike():
    spellings = defaultdict(set)
    for name, command in commands():
        options = {each: tuple(p.opts) for p in command.params for each in p.opts}
        if not name.startswith(WHOLE):
            assert ("--format" in options) == ("--limit" in options), name
        for each in options.keys() - {"--query"}:
            spellings[each].add(options[each])
    assert {each: ways for each, ways in spellings.items() if len(ways) > 1} == {}


def test_every_import_of_a_source_takes_the_same_options():
    shared = {"--name", "--lang", "--version", "--licence", "--replace"}
    for name, command in commands():
        if name.startswith(("import ", "learn")) and name != "import annotations":
            assert shared <= {each for p in command.params for each in p.opts}, name


def test_every_rdf_syntax_has_an_export_command():
    assert SYNTAXES.keys() <= ROOT.commands["export"].commands.keys()


def test_empty_lexicon_says_what_to_do(cli):
    assert "'phraseo add'" in cli("search", "gave up").err
    assert "'phraseo add'" in cli("score", "--all").err
    assert "'phraseo import wordnet'" in cli("graph", "spill the beans").err
    assert "'phraseo import corpus'" in cli("constraints", "--all").err


def test_plain_text_is_sent_to_the_right_importer(cli, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("She spilled the beans.\n", encoding="utf-8")
    for path in (tmp_path / "texts", tmp_path / "texts" / "a.txt"):
        assert "'phraseo import text'" in cli("import", "corpus", path, fails=True).err


def test_search_finds_inflected_wordings(lexicon):
    for form in ("give up", "save up", "cave in", "pull someone's leg"):
        lexicon.add(form)

    def found(query):
        return [hit.expression for hit in lexicon.search(query).hits]

    assert found("gave") == found("gave up") == ["give up"]
    assert found("pulled his leg") == ["pull someone's leg"]
    lexicon.add("throw in the towel", definition="What a boxer did who gave up.")
    assert found("gave up") == ["give up", "throw in the towel"]


@pytest.mark.parametrize(
    ("shell", "line"),
    [
        ("bash", {"COMP_WORDS": "phraseo import wo", "COMP_CWORD": "2"}),
        ("zsh", {"_TYPER_COMPLETE_ARGS": "phraseo import wo"}),
        (
            "fish",
            {
                "_TYPER_COMPLETE_ARGS": "phraseo import wo",
                "_TYPER_COMPLETE_FISH_ACTION": "get-args",
            },
        ),
    ],
)
def test_completion(shell, line):
    answer = launch(env=line | {"_PHRASEO_COMPLETE": f"complete_{shell}"})
    assert "wordnet" in answer.stdout and "corpus" not in answer.stdout
    script = launch(env={"_PHRASEO_COMPLETE": f"source_{shell}"}).stdout
    assert f"_PHRASEO_COMPLETE=complete_{shell}" in script
    if shutil.which(shell):
        subprocess.run([shell, "-n"], input=script.encode(), check=True)


def test_accents_survive_an_ascii_locale(lexicon, tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PHRASEO_LEXICON": str(lexicon.folder)}
    (tmp_path / "città.txt").write_text("far pietà\n", encoding="utf-8")
    launch("import", "entries", tmp_path / "città.txt", env=ascii_only, check=True)
    assert "far pietà" in launch("search", "pietà", env=ascii_only, check=True).stdout
    assert lexicon.entry("far pietà").sources == ("città",)


def test_bytes_that_are_not_text_are_refused(cli, lexicon):
    assert "UTF-8" in cli("add", "far piet\udce0", fails=True).err
    assert lexicon.entry_count() == 0


@pytest.mark.parametrize(
    "command", [("search",), ("search", "--format", "tsv"), ("export", "turtle")]
)
def test_a_closed_pipe_ends_quietly(lexicon, command):
    lexicon.add("give up")
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run(
        [*PHRASEO, "-L", lexicon.folder, *command], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert b"Error" not in ended.stderr and b"Traceback" not in ended.stderr


def imported_by(*arguments):
    log = launch(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def test_help_loads_no_heavy_library():
    loaded = imported_by("--help")
    assert "typer" in loaded and loaded & {*HEAVY, "numpy", "sqlalchemy", "rich"} == set()


def test_show_loads_no_heavy_library(lexicon, cli, tmp_path):
    words = "1 Spill spill VERB _ _ 0 root _ _\n2 beans bean NOUN _ Number=Plur 1 obj _ _\n\n"
    (tmp_path / "beans.conllu").write_text(words.replace(" ", "\t") * 6, encoding="utf-8")
    lexicon.import_corpus(tmp_path / "beans.conllu")
    lexicon.add("spill the beans", definition="To reveal a secret.")
    cli("show", "spill the beans")
    loaded = imported_by("-L", lexicon.folder, "show", "spill the beans")
    driver = set() if lexicon._parts[Database].sqlite else {"psycopg"}
    assert "numpy" in loaded and loaded & HEAVY == driver


def test_unrelated_topics_of_the_lexicon_share_no_name():
    """Two topics may have a name in common only if both inherit it, or one from the other."""
    owners = defaultdict(list)
    for topic in Lexicon.__mro__[:-1]:
        for name in vars(topic):
            if not name.startswith("__"):
                owners[name].append(topic)
    assert [
        (name, one.__name__, other.__name__)
        for name, topics in owners.items()
        for one, other in combinations(topics, 2)
        if not any(issubclass(one, base) and issubclass(other, base) for base in topics)
    ] == []


def test_the_public_names_load():
    assert [getattr(phraseo, name).__name__ for name in phraseo.__all__] == phraseo.__all__
