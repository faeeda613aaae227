"""How a command gets its lexicon, and the groups of options that it shares with others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cache, cached_property
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from phraseo.commands import options
from phraseo.commands.output import NOTHING, print_rows, tell
from phraseo.commands.overview import Command, CommandGroup
from phraseo.errors import refuse_unused

if TYPE_CHECKING:
    from phraseo.lexicon.front import Lexicon
    from phraseo.model.entry import Entry


@dataclass
class Call:
    """One run of a command. A subclass adds the options of one kind of command."""

    context: typer.Context

    @property
    def folder(self) -> Path:
        """The folder that -L names."""
        return Path(self.context.obj)

    @property
    def command(self) -> str:
        return str(self.context.command.name)

    @cached_property
    def lexicon(self) -> "Lexicon":
        """It is opened on first use, and closed when the command ends."""
        from phraseo.lexicon.front import Lexicon

        return self.context.with_resource(Lexicon(self.folder))

    def given(self, name: str) -> bool:
        origin = self.context.get_parameter_source(name)
        return origin is not None and origin.name == "COMMANDLINE"

    def refuse(self, when: str, *names: str) -> None:
        """Refuse any of these parameters, which could only be ignored."""
        flags = {each.name: max(each.opts, key=len) for each in self.context.command.params}
        refuse_unused(when, **{flags[name].lstrip("-"): self.given(name) for name in names})

    def arguments(self, *left_out: str) -> dict[str, Any]:
        """All that the command was given, by name, for a method that takes the same names."""
        return {name: value for name, value in self.context.params.items() if name not in left_out}


@dataclass(kw_only=True)
class Printing(Call):
    """A command that prints what it finds in one language."""

    language: options.Language = None
    format: options.Format = "table"

    def print(self, rows: Iterable[Any], empty: str = NOTHING, brief: Sequence[str] = ()) -> None:
        print_rows(rows, self.format, empty=empty, brief=brief)

    def tell_coverage(self, *expressions: "Entry | str") -> None:
        said = dict.fromkeys(self.lexicon.coverage(each, self.language) for each in expressions)
        for line in filter(None, said):
            tell(line)

    def meant(self, expression: str) -> "Entry":
        """The entry that the words mean, or their analysis. It says so if it took other words."""
        from phraseo.model.text import key

        entry = self.lexicon.resolve(expression, self.language)
        if entry.id and key(expression) not in (key(entry.form), entry.id):
            tell(f"'{expression}' is taken as the entry '{entry.form}'.")
        return entry


class Commands(typer.Typer):
    """Commands that may take a group of options as one parameter, whose type is a dataclass.

    Typer is shown the fields in the parameter's place, and the keyword-only ones at the end.
    """

    def command(self, name: str | None = None, **settings: Any) -> Callable[[Any], Any]:
        register = super().command(name, cls=Command, **settings)
        return lambda function: register(_with_groups(function))

    def group(self, name: str, help: str, cls: type[CommandGroup] = CommandGroup) -> "Commands":
        """Add a command that has subcommands."""
        below = Commands(help=help, no_args_is_help=True, rich_markup_mode=None, cls=cls)
        self.add_typer(below, name=name)
        return below


_signature = cache(signature)
"""A group serves many commands, and all are set up at every start."""


def _with_groups(function: Callable[..., None]) -> Callable[..., None]:
    own = signature(function).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    members = {name: _signature(group).parameters for name, group in groups.items()}

    def command(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        function(**values)

    shown: list[Parameter] = []
    ordinary = Parameter.POSITIONAL_OR_KEYWORD  # a command's own `*` is only for Python
    for name, parameter in own.items():
        shown += members[name].values() if name in groups else [parameter.replace(kind=ordinary)]
    # Required parameters first, as in any signature. The sort keeps the order otherwise.
    shown.sort(key=lambda each: (each.kind, each.default is not each.empty))
    command.__name__, command.__doc__ = function.__name__, function.__doc__
    command.__signature__ = Signature(shown)  # type: ignore[attr-defined]
    return command
