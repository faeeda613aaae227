"""The command that lists variants, and takes an editor's decisions on them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from phraseo.commands import options
from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import say, tell
from phraseo.commands.selection import print_lines
from phraseo.errors import InputError

if TYPE_CHECKING:
    from phraseo.model.scores import Variant

app = Commands()
SCREENFUL = 25
NO_NEAR_WORDS = (
    "No near words are known for it, or its constraints forbid substitution. "
    "'phraseo import wordnet' and 'phraseo build space' give near words."
)
_PUBLISHED = ("source", "k", "min_frequency", "synsets")
_ACTIONS = ("everything", "lines", "accept", "reject")


def _wording(help: str) -> object:
    return typer.Option(metavar="VARIANT", help=help)


@app.command()
def variants(
    call: Printing,
    expression: Annotated[
        str | None, typer.Argument(help="An expression, in any wording, or an entry's id.")
    ] = None,
    everything: Annotated[
        bool,
        typer.Option("--all", help="The likeliest variants and the duplicates of all entries."),
    ] = False,
    lines: Annotated[str | None, _wording("Show the lines of this variant.")] = None,
    accept: Annotated[str | None, _wording("Link this variant to the entry.")] = None,
    together: Annotated[
        bool, typer.Option("--together", help="Accept it into the entry, and count both as one.")
    ] = False,
    reject: Annotated[str | None, _wording("Never offer this for the entry again.")] = None,
    source: options.NearSource = None,
    k: Annotated[
        int | None,
        typer.Option("-k", "--k", help="Replace each word by its k nearest, alone and together."),
    ] = None,
    min_frequency: Annotated[
        int, typer.Option(min=0, help="Leave out near words that are rarer than this.")
    ] = 0,
    synsets: Annotated[
        list[str] | None, typer.Option("--synset", help="Take a word in this wordnet sense only.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help=f"Most rows; 0 prints all. {SCREENFUL} without -k.")
    ] = None,
) -> None:
    """List an expression's variants and substitutions, or accept or reject a variant."""
    limit = SCREENFUL * (k is None) if limit is None else limit
    if action := next(filter(call.given, _ACTIONS), None):
        when = f"with --{'all' if everything else action}"
        call.refuse(when, *_PUBLISHED, *(other for other in _ACTIONS if other != action))
        call.refuse(when, *("limit", "format") * (action in ("accept", "reject")))
    call.refuse("without --accept", *["together"] * (accept is None))
    if everything == (expression is not None):
        raise InputError("Give either an expression or --all.")
    lexicon, language = call.lexicon, call.language
    if expression is None:
        call.print(
            lexicon.variant_queue(limit=limit, language=language),
            brief=("expression", "variant", "kind", "confidence", "frequency", "reasons"),
            empty="No likely variant or duplicate is left to decide.",
        )
    elif accept is not None:
        entry = lexicon.accept_variant(expression, accept, together=together, language=language)
        counted = "as the entry's" if together else "apart, in the way that any entry's are"
        tell(f"'{accept}' is a variant of '{entry.form}'. Its uses are counted {counted}.")
        if entry.status == "approved":
            tell("The entry is approved, so its variant will be published with it.")
    elif reject is not None:
        entry = lexicon.reject_variant(expression, reject, language=language)
        tell(f"'{reject}' will not be offered for '{entry.form}' again.")
    elif lines is not None:
        found = lexicon.variant_lines(call.meant(expression), lines, limit=limit)
        print_lines(found, call.format, "The corpus has no line with this wording.")
    else:
        entry = call.meant(expression)
        asked = call.arguments("expression", "limit", "format", "together", *_ACTIONS)
        rows = lexicon.variants(entry, limit=limit, **asked)
        _print(call, rows, any(map(call.given, _PUBLISHED)))
        if harvest := lexicon.harvested(entry):
            tell(harvest.on_others)


def _print(call: Printing, rows: "Sequence[Variant]", published: bool) -> None:
    columns = ("variant", "frequency", "pmi", "status", "sources")
    if call.format != "table" or (published and not rows):
        call.print(rows, brief=columns, empty=NO_NEAR_WORDS)
        return
    real = [row for row in rows if row.kind != "substitution"]
    if real:
        say("Variants")
        call.print(real, brief=("variant", "kind", "confidence", "frequency", "pmi", "reasons"))
    elif not published:
        say("Variants: none found")
    if len(real) < len(rows):
        say("\n" * bool(real or not published) + "Substitutions, which may mean something else")
        confidence = ["confidence"] * (not published)
        call.print(rows[len(real) :], brief=(columns[0], *confidence, *columns[1:]))
    elif not rows:
        tell(NO_NEAR_WORDS)
    if not published and any(row.kind != "confirmed" for row in rows):
        tell("\nTo see a row's lines, add --lines VARIANT. To decide, add --accept or --reject.")
