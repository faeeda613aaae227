"""The shape of the Python API: its names, its types and its advice."""

import ast
import dataclasses
import inspect
import pickle
import re
import typing
from collections import Counter
from pathlib import Path

import pytest
import rdflib
import typer

import phraseo
from phraseo import Entry, Lexicon, interface
from phraseo.cli import application
from phraseo.exporters.sparql import SparqlResult

ROOT = Path(__file__).parents[1]
METHODS = {name: getattr(Lexicon, name) for name in dir(Lexicon) if not name.startswith("_")}
SOURCE = {file: ast.parse(file.read_text("utf-8")) for file in ROOT.glob("phraseo/**/*.py")}


def hints(function):
    return typing.get_type_hints(function, localns={"SparqlResult": SparqlResult, "rdflib": rdflib})


def own_classes(hint, found):
    if isinstance(hint, type) and hint.__module__.startswith("phraseo") and hint not in found:
        found.add(hint)
        for inner in hints(hint).values() if dataclasses.is_dataclass(hint) else ():
            own_classes(inner, found)
    for inner in typing.get_args(hint):
        own_classes(inner, found)
    return found


def test_every_returned_type_can_be_imported_from_phraseo():
    found = set()
    for method in METHODS.values():
        own_classes(hints(method).get("return"), found)
    assert len(found) > 50
    assert [each for each in found if getattr(phraseo, each.__name__, None) is not each] == []


def test_the_manual_names_every_method_and_type():
    page = (ROOT / "docs" / "reference" / "python.md").read_text("utf-8")
    assert [name for name in (*METHODS, *phraseo.__all__) if f"`{name}`" not in page] == []


def test_whatever_takes_an_expression_takes_an_entry():
    names = {"expression", "expressions", "first", "second", "start", "end", "kept", "other"}
    taking = [
        (name, hint)
        for name, method in METHODS.items()
        for parameter, hint in hints(method).items()
        if parameter in names
    ]
    assert len(taking) > 40
    assert [name for name, hint in taking if Entry not in own_classes(hint, set())] == []


def test_the_lexicon_has_no_mixins():
    inherited = [name for base in Lexicon.__mro__[1:-1] for name in vars(base) if name[0] != "_"]
    assert inherited == []


def test_a_class_name_has_one_meaning():
    classes = (n for tree in SOURCE.values() for n in ast.walk(tree) if type(n) is ast.ClassDef)
    counts = Counter(each.name.lstrip("_") for each in classes)
    assert [name for name, count in counts.items() if count > 1] == []


def advised(function):
    return {
        node.args[0].value
        for tree in SOURCE.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == function
        if node.args and isinstance(node.args[0], ast.Constant)
    }


def test_advice_names_real_commands_and_options():
    root = typer.main.get_command(application())
    commands = {"": root, **root.commands}
    commands |= {
        f"{name} {inner}": each
        for name, group in root.commands.items()
        for inner, each in getattr(group, "commands", {}).items()
    }
    options = {flag for each in commands.values() for p in each.params for flag in p.opts}
    arguments = {p for m in (*METHODS.values(), Lexicon) for p in inspect.signature(m).parameters}
    arguments |= {*phraseo.model.amending.Amendment.__annotations__, "read_only", "port"}
    assert len(advised("command")) > 10 and len(advised("option")) > 10
    for name in advised("command"):
        assert name.partition(" --")[0] in commands and interface.python_name(name) in METHODS
    for name in advised("option"):
        assert f"--{name}" in options and interface.python_name(name) in arguments


def test_only_the_command_line_spells_out_commands_and_options():
    def messages(tree):
        docstrings = {id(n.value) for n in ast.walk(tree) if isinstance(n, ast.Expr)}
        constants = (n for n in ast.walk(tree) if isinstance(n, ast.Constant))
        return [n.value for n in constants if isinstance(n.value, str) and id(n) not in docstrings]

    assert [
        (file.name, text)
        for file, tree in SOURCE.items()
        if file.parent.name != "commands" and file.name not in ("cli.py", "interface.py")
        for text in messages(tree)
        if re.search(r"'phraseo \w|(?<![\w-])--[a-z]| -L\b", text)
        if text not in advised("command")
    ] == []


def test_advice_is_in_the_words_of_the_interface(lexicon, cli):
    with pytest.raises(phraseo.NotFoundError, match=r"Lexicon\.add\(\)"):
        lexicon.entry("bite the bullet")
    assert "'phraseo add'" in cli("edit", "bite the bullet", "--note", "x", fails=True).err


def test_one_thing_stands_for_a_list_of_them(lexicon):
    entry = lexicon.add("take place")
    assert list(lexicon.entries(entry.id)) == list(lexicon.entries([entry])) == [entry]
    assert lexicon.edit_all("take place", status="approved")[0].status == "approved"
    assert lexicon.search("take", show="pmi").scores == ("pmi",)
    assert phraseo.Selection(where="passive").where == ("passive",)


def test_errors_can_leave_a_process(lexicon):
    lexicon.add("take a stand"), lexicon.add("take the stand")
    for mistake in (lambda: lexicon.entry("take stand"), lambda: lexicon.search("fixednes>3")):
        with pytest.raises(phraseo.InputError) as caught:
            mistake()
        copy = pickle.loads(pickle.dumps(caught.value))
        assert (type(copy), str(copy), vars(copy)) == (
            caught.type,
            str(caught.value),
            vars(caught.value),
        )
        assert caught.type.__name__ in dir(phraseo)
