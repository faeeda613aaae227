"""Commands that find candidates for entries, and judge them."""

from typing import Annotated

import typer

from phraseo.commands.options import Format, FormatOption, Language, Limit, Scheduler, open_lexicon
from phraseo.commands.output import print_rows, tell

app = typer.Typer()
Candidates = Annotated[list[str], typer.Argument(help="Wordings, as 'discover' gives them.")]


@app.command()
def discover(
    context: typer.Context,
    verb: Annotated[str | None, typer.Option(help="Only the expressions of this verb.")] = None,
    relation: Annotated[
        str | None, typer.Option(help="Only this shape, such as verb-object or verb-particle.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Only idiom, light-verb or literal.")] = None,
    min_frequency: Annotated[int, typer.Option(min=1, help="Fewest uses of a pair.")] = 5,
    known: Annotated[bool, typer.Option("--known", help="Keep existing entries, marked.")] = False,
    limit: Limit = 50,
    scheduler: Scheduler = None,
    language: Language = None,
    format: FormatOption = Format.table,
) -> None:
    """Rank candidates for new entries, each in its full wording and with an example."""
    candidates = open_lexicon(context).discover(
        verb=verb,
        relation=relation,
        kind=kind,
        limit=limit,
        min_frequency=min_frequency,
        known=known,
        language=language,
        scheduler=scheduler,
    )
    brief = ("expression", "idiomaticity", "kind", "pair_frequency", *["entry"] * known, "example")
    hint = "No candidates are left. Try a lower --min-frequency, fewer conditions, or --known."
    print_rows(candidates, format, brief=brief, empty=hint)


@app.command()
def accept(context: typer.Context, expressions: Candidates, language: Language = None) -> None:
    """Make draft entries of candidates, with the tree that the corpus attests."""
    for entry in open_lexicon(context).accept(expressions, language):
        tell(f"Accepted '{entry.form}' ({entry.id}).")


@app.command()
def reject(context: typer.Context, expressions: Candidates, language: Language = None) -> None:
    """Reject candidates, so that 'discover' does not offer them again."""
    for entry in open_lexicon(context).reject(expressions, language):
        tell(f"Rejected '{entry.form}'.")


@app.command()
def refit(
    context: typer.Context,
    reset: Annotated[bool, typer.Option("--reset", help="Return to the built-in weights.")] = False,
    language: Language = None,
    format: FormatOption = Format.table,
) -> None:
    """Fit idiomaticity to your accepted and rejected entries, and list its weights."""
    print_rows(open_lexicon(context).refit_idiomaticity(language, reset=reset), format)
