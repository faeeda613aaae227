"""What all commands have in common: the option -L, and a help page that lists them by task."""

from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

TASKS = {
    "Start": "demo init import harvest build info serve",
    "Look up": "show search find variants score profile sketch compare neighbours graph",
    "Write entries": "add edit remove merge split constraints usage-labels history undo",
    "Find new entries": "discover accept reject refit light-verbs productivity",
    "Label and tag uses": "label labels disputes train classify learn tag evaluate",
    "Publish": "unfinished export sparql",
    "Look after the lexicon": "check backup restore move attach account",
}


def _choose_folder(context: Any, _: Any, folder: str | None) -> None:
    if folder is not None:
        context.obj = Path(folder)


FOLDER = TyperOption(
    param_decls=["-L", "--lexicon"],
    metavar="<path>",
    help="The lexicon's folder.",
    callback=_choose_folder,
    expose_value=False,
)
"""It may also stand after a command. The last one that is given counts."""


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return [*super().get_params(ctx), FOLDER]


class CommandGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return [*super().get_params(ctx), *[FOLDER] * bool(ctx.parent)]

    def by_task(self) -> dict[str, list[str]]:
        return {"Commands": [*self.commands]}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each with the whole first sentence of its help."""
        width = max(map(len, self.commands))
        for task, names in self.by_task().items():
            with formatter.section(task):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(999)) for n in names]
                )


class CommandsByTask(CommandGroup):
    def by_task(self) -> dict[str, list[str]]:
        tasks = {task: names.split() for task, names in TASKS.items()}
        placed = {name for names in tasks.values() for name in names}
        others = [name for name in self.commands if name not in placed]
        return tasks | ({"Other": others} if others else {})
