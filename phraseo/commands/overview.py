"""The list of commands in `phraseo --help`, by task."""

from typing import Any

from typer.core import TyperGroup

TASKS = {
    "Start": "demo init import harvest build info serve",
    "Look up": "show search find variants score profile sketch compare neighbours graph",
    "Write entries": "add edit remove merge split constraints usage-labels history undo",
    "Find new entries": "discover accept reject refit light-verbs productivity",
    "Label and tag uses": "label labels disputes train classify learn tag evaluate",
    "Publish": "unfinished export sparql",
    "Look after the lexicon": "check backup restore move attach account",
}


class CommandsByTask(TyperGroup):
    def by_task(self) -> dict[str, list[str]]:
        tasks = {task: names.split() for task, names in TASKS.items()}
        placed = {name for names in tasks.values() for name in names}
        others = [name for name in self.commands if name not in placed]
        return tasks | ({"Other": others} if others else {})

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for task, names in self.by_task().items():
            with formatter.section(task):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(200)) for n in names]
                )
