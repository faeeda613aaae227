"""Commands about variation: profiles, constraints, sketches and comparisons."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from phraseo.commands import options
from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import console, readable, table, tell
from phraseo.commands.selection import Choosing
from phraseo.errors import InputError
from phraseo.exporters.rows import as_row, cell_text
from phraseo.model.lines import Selection
from phraseo.model.text import amount

if TYPE_CHECKING:
    from phraseo.model.profile import Profile

app = Commands()
BAR, WIDE = 20, 120
TOO_FEW = "too few to tell"
_SUMMARY = (
    *("uses", "linear_variability", "syntactic_variability", "morphological_variability"),
    *("documents", "all_documents", "document_dispersion", "file_dispersion"),
)


@app.command()
def profile(
    call: Printing,
    expression: options.Expression,
    chosen: Choosing,
    limit: Annotated[int, typer.Option(min=0, help="Most fillers of a slot; 0 prints all.")] = 8,
) -> None:
    """Show how an expression varies. 'find --where DIMENSION=VALUE' gives any row's lines."""
    entry = call.meant(expression)
    found = call.lexicon.profile(entry, chosen.selection())
    if call.format == "table" and found.uses:
        _print_profile(found, limit)
    else:
        call.print(_profile_rows(found, limit), empty=found.reason or "")
    if not chosen.pair:
        call.tell_coverage(entry)


def _profile_rows(found: "Profile", limit: int) -> list[dict[str, Any]]:
    rows = [
        {"kind": "dimension"}
        | as_row(seen)
        | {"dimension": each.name, "entropy": each.entropy, "contrast": each.contrast}
        for each in found.dimensions
        for seen in each.values
    ]
    listed = {**found.fillers, "file": found.files, "corpus": found.corpora}
    rows += [
        {
            "kind": "filler" if name in found.fillers else "part",
            "condition": f"{name}={group.value}",
        }
        | {"dimension": name, "uses": found.uses}
        | as_row(group)
        for name, groups in listed.items()
        for group in groups[: limit or None]
    ]
    return rows + [
        {"kind": "summary", "dimension": name, "measure": getattr(found, name)}
        for name in _SUMMARY
        if found.uses
    ]


def _side(share: float | None, count: int | None) -> str:
    return "-" if count is None else f"{_percent(share)} ({count:,})"


def _percent(share: float | None) -> str:
    return (
        "–"
        if share is None
        else f"{share:.1%}"
        if 0 < min(share, 1 - share) < 0.01
        else f"{share:.0%}"
    )


def _print_profile(found: "Profile", limit: int) -> None:
    screen, rows = console(), []
    bar = BAR if screen.width >= WIDE else 0
    for each in found.dimensions:
        shown = [s for s in each.values if s.count or s.stated or (s.baseline or 0) >= 0.03]
        for seen in shown:
            first = seen is shown[0]
            rows.append(
                {
                    "dimension": each.name if first else "",
                    "value": seen.value,
                    "count": seen.count,
                    "": "█" * round(bar * seen.share),
                    "share": f"{_percent(seen.share)} ({_percent(seen.low)}–{_percent(seen.high)})",
                    "ordinary": _percent(seen.baseline),
                    "corpus shows": {"forbidden": "never", "required": "always"}.get(
                        seen.strength or "", seen.strength or TOO_FEW
                    ),
                    "stated": seen.stated or "",
                    "entropy": f"{each.entropy:.2f}" if first else "",
                    "contrast": f"{each.contrast:.2f}"
                    if first and each.contrast is not None
                    else "",
                }
            )
    screen.print(cell_text(f"{found.expression}: {amount(found.uses, 'uses')}"), style="bold")
    if rows:
        screen.print(
            table(rows, [name for name in rows[0] if any(row[name] != "" for row in rows)])
        )
    screen.print()
    for name, groups in {**found.fillers, "files": found.files}.items():
        listed = ", ".join(f"{group.value} ({group.count:,})" for group in groups[: limit or None])
        screen.print(cell_text(f"{name:<13}{listed}"))
    kinds = ("linear", "syntactic", "morphological")
    measures = (f"{kind} {readable(getattr(found, f'{kind}_variability'))}" for kind in kinds)
    screen.print(f"\n{'variability':<13}{found.reason or ' · '.join(measures)}")
    screen.print(
        f"{'dispersion':<13}in {found.documents:,} of {amount(found.all_documents, 'documents')}; "
        "DP "
        f"{readable(found.document_dispersion)} over documents, "
        f"{readable(found.file_dispersion)} over files"
    )


@app.command()
def constraints(
    call: Printing,
    expressions: options.Expressions = None,
    query: Annotated[str | None, typer.Option(help="The entries that this search finds.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every entry.")] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="State the proposals. 'undo' takes that back.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Accept only these: a dimension, or a value such as passive."),
    ] = None,
    limit: options.Limit = 0,
) -> None:
    """Propose constraints from the corpus. 'edit --constraint' states or overrides one."""
    if not (expressions or query or everything):
        raise InputError("Name expressions, a search after --query, or --all.")
    if query:
        call.refuse("with --query", "everything")
    if accept:
        call.refuse("with --accept", "limit", "format")
    else:
        call.refuse("without --accept", "only")
    attested = f"({query}) frequency>=5" if query else "frequency>=5"
    ids = call.lexicon.search_ids(attested) if query or everything else []
    given = [*(expressions or ()), *call.lexicon.entries(ids, language=call.language)]
    if accept:
        changed = call.lexicon.accept_constraints(given, only or (), language=call.language)
        tell(
            f"Stated constraints on {amount(len(changed), 'entries')}."
            if changed
            else "Nothing new to state."
        )
        return
    call.print(
        call.lexicon.propose_constraints(given, language=call.language)[: limit or None],
        brief=("expression", "constraint", "evidence", "stated"),
        empty=call.lexicon.lack_of_lines(call.language)
        or f"No proposal: the uses are {TOO_FEW}, or like ordinary pairs'. See 'profile'.",
    )


@app.command()
def sketch(
    call: Printing,
    word: Annotated[str, typer.Argument(help="A verb, a noun or an adjective.")],
    relation: Annotated[str | None, typer.Option(help="One relation, such as verb-object.")] = None,
    min_frequency: Annotated[int | None, typer.Option(min=1, help="Leave out rarer pairs.")] = None,
    limit: options.Limit = 10,
) -> None:
    """List the words that a word combines with, by relation and by logDice."""
    call.print(
        call.lexicon.sketch(**call.arguments("format")),
        brief=("relation", "wording", "frequency", "log_dice", "entry", "pair"),
        empty=f"'{word}' is in no counted pair. 'phraseo info' lists the corpora and counts.",
    )


@app.command()
def compare(
    call: Printing,
    first: options.Expression,
    second: Annotated[str | None, typer.Argument(help="Another expression.")] = None,
    corpus: Annotated[
        list[str] | None,
        typer.Option("--corpus", help="Give it twice to compare two corpora or files."),
    ] = None,
    limit: options.Limit = 0,
) -> None:
    """Compare the variation of two expressions, or of one in two corpora."""
    corpora = corpus or []
    if len(corpora) > 2 or (second is None and len(corpora) < 2):
        raise InputError("Name two expressions, or one and two corpora: --corpus A --corpus B.")
    comparison = call.lexicon.compare(
        first,
        second,
        first_selection=Selection(corpus=corpora[:1]),
        second_selection=Selection(corpus=corpora[-1:]),
        language=call.language,
    )
    call.tell_coverage(first, second or first)
    sides = comparison.first, comparison.second
    differences = comparison.differences[: limit or None]
    if call.format != "table" or not differences:
        call.print(differences, empty=sides[0].reason or "")
        return
    names = corpora if second is None else [side.expression for side in sides]
    one, other = (
        cell_text(f"{n}. {name} ({side.uses:,})")
        for n, name, side in zip("12", names, sides, strict=True)
    )
    rows = [
        {
            "dimension": each.dimension,
            "value": each.value,
            one: _side(each.first_share, each.first_count),
            other: _side(each.second_share, each.second_count),
            "differs": "yes" if each.differs else "",
        }
        for each in differences
    ]
    call.print(rows)
