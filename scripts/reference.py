"""Write the pages of docs/reference that the product's own help gives: commands and glossary."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from phraseo.cli import application
from phraseo.web.glossary import HEADINGS, glossary

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "reference"
OPENING = """\
# Commands

`phraseo COMMAND -L FOLDER` works on the lexicon in that folder. `-L` may also stand before the
command. This page is made from `--help` by `scripts/reference.py`.

Results go to standard output and messages to standard error, both in UTF-8. The exit code is 0 on
success, 1 after an error, 2 for a wrong command or option, and 130 after Ctrl-C.
`phraseo --install-completion` sets up completion in bash, zsh, fish or PowerShell.
"""


def glossary_page() -> str:
    parts = [
        "# Glossary",
        "The workbench shows the same explanations. `scripts/reference.py` makes this page.",
    ]
    for section, terms in glossary().items():
        rows = (f"| {term} | {text} |" for term, text in terms.items())
        parts += [f"## {HEADINGS[section]}", "\n".join(["| Term | Meaning |", "|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def commands_page() -> str:
    root: Any = typer.main.get_command(application())
    parts = [OPENING, _parameters(root), "| Task | Commands |\n|---|---|"]
    for task, names in root.by_task().items():
        parts[-1] += f"\n| {task} | {', '.join(f'[`{name}`](#{name})' for name in names)} |"
    for task, names in root.by_task().items():
        parts.append(f"## {task}")
        for name in names:
            parts += _sections(root.commands[name], name)
    return "\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _sections(command: Any, name: str) -> Iterator[str]:
    yield f"{'###' if ' ' not in name else '####'} {name}"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        verbatim = paragraph.startswith("\b\n")
        yield f"```text\n{paragraph[2:]}\n```" if verbatim else paragraph
    if hasattr(command, "commands"):
        for below, each in command.commands.items():
            yield from _sections(each, f"{name} {below}")
    else:
        arguments = [_argument(p) for p in command.params if p.param_type_name == "argument"]
        yield f"    {' '.join(['phraseo', name, *arguments])}"
        yield _parameters(command)


def _argument(parameter: Any) -> str:
    name = (parameter.metavar or parameter.name).upper() + "..." * (parameter.nargs == -1)
    return name if parameter.required else f"[{name}]"


def _parameters(command: Any) -> str:
    rows = ["| | Meaning | Default |", "|---|---|---|"]
    for each in sorted(command.params, key=lambda each: each.param_type_name != "argument"):
        is_argument = each.param_type_name == "argument"
        names = [_argument(each)] if is_argument else [*each.opts, *each.secondary_opts]
        meaning = (each.help or "").replace("|", "\\|").replace("<", "\\<")
        if choices := getattr(each.type, "choices", None):
            meaning += f" One of {', '.join(choices)}."
        if each.multiple:
            meaning += "" if "repeat" in meaning else " Repeatable."
        rows.append(
            f"| {', '.join(f'`{name}`' for name in names)} | {meaning} | {_default(each)} |"
        )
    return "\n".join(rows) if command.params else ""


def _default(parameter: Any) -> str:
    if parameter.required:
        return "required"
    value = parameter.default
    if value is None or value is False or value == "":
        return ""
    default = f"`{parameter.opts[0] if value is True else value}`"
    return f"`${parameter.envvar}`, else {default}" if parameter.envvar else default


PAGES = {FOLDER / "commands.md": commands_page, FOLDER / "glossary.md": glossary_page}

if __name__ == "__main__":
    for page, make in PAGES.items():
        page.write_text(make(), encoding="utf-8", newline="\n")
