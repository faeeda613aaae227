"""The command that lists an expression's uses."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import tell
from phraseo.commands.selection import Choosing, print_lines
from phraseo.errors import InputError
from phraseo.model.lines import Group, Match

app = Commands()
SCREENFUL = 30


@app.command()
def find(
    call: Printing,
    expression: Annotated[str | None, typer.Argument(help="An expression, entry or not.")] = None,
    pattern: Annotated[
        str | None, typer.Option(help="A tree query, in Grew's syntax or the IDIX notation.")
    ] = None,
    *,
    chosen: Choosing,
    near_misses: Annotated[
        bool, typer.Option("--near-misses", help="The uses that break a stated constraint.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of lines.")] = False,
    group_by: Annotated[
        str | None,
        typer.Option(help="Count by a dimension, slot, word, wording, label or NODE.feature."),
    ] = None,
    best: Annotated[bool, typer.Option("--best", help="Put good examples first.")] = False,
    sample: Annotated[int, typer.Option(min=0, help="Draw this many lines at random.")] = 0,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 0,
    around: Annotated[int, typer.Option("--context", min=0, help="Sentences on each side.")] = 0,
    predict: Annotated[
        bool, typer.Option("--predict", help="Say whether each use seems literal.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, help=f"Most rows; 0 prints all. A table shows {SCREENFUL} by default."),
    ] = None,
    seconds: Annotated[
        float,
        typer.Option(
            "--timeout", min=0, help="Stop a tree query after so many seconds; 0 never does."
        ),
    ] = 60,
) -> None:
    """List the uses of an expression or a tree query, with the matched words marked."""
    if (expression is None) == (pattern is None):
        raise InputError("Give an expression, or a tree query after --pattern, but not both.")
    of_lines = ("best", "sample", "seed", "around", "predict")
    for holds, when, names in (
        (count, "with --count", ("group_by", "limit", *of_lines)),
        (group_by, "with --group-by", of_lines),
        (sample, "with --sample", ("best", "limit")),
        (not sample, "without --sample", ("seed",)),
        (pattern is None, "without --pattern", ("seconds",)),
    ):
        if holds:
            call.refuse(when, *names)
    lexicon, language, selection = call.lexicon, call.language, chosen.selection(near_misses)
    counted: Callable[..., int]
    grouped: Callable[..., list[Group]]
    found: Callable[..., list[Match]]
    if pattern is None:
        entry = call.meant(expression or "")
        counted, grouped = partial(lexicon.count, entry), partial(lexicon.group, entry)
        found = partial(lexicon.find, entry, predict=predict)
        empty = "No line matches. Try a looser level, such as --level window."
    elif predict:
        raise InputError("--predict needs an expression, not a tree query.")
    else:
        counted = partial(lexicon.count_pattern, pattern, language=language, seconds=seconds)
        grouped = partial(lexicon.group_pattern, pattern, language=language, seconds=seconds)
        found = partial(lexicon.find_pattern, pattern, language=language, seconds=seconds)
        empty = "No line matches. Try fewer conditions; 'key' is the lemma in any letter case."
    lacking = None if chosen.corpus else lexicon.lack_of_lines(language)
    if lacking and lexicon.sources("corpus", language=language or lexicon.language):
        tell(lacking)
        lacking = None
    limit = sample or (SCREENFUL * (call.format == "table") if limit is None else limit)
    if count:
        typer.echo(counted(selection))
        if lacking:
            tell(lacking)
    elif group_by:
        call.print(grouped(group_by, selection)[: limit or None], empty=lacking or empty)
    else:
        order = "best" if best else "random" if sample else "corpus"
        lines = found(selection, limit=limit, order=order, seed=seed, context=around)
        print_lines(lines, call.format, lacking or empty)
        if call.format == "table" and len(lines) == limit > 0 and not chosen.usage:
            more = "" if sample else " --limit 0 prints all."
            tell(f"{limit:,} of {counted(selection):,} lines.{more}")
    if pattern is None and not chosen.pair:
        call.tell_coverage(entry)
    if any(not source.details["parsed"] for source in lexicon.sources("corpus")):
        tell("In a corpus with no dependencies, matching falls back to tags and windows.")
