"""Commands that find candidates for entries, and judge them."""

from typing import Annotated

import typer

from phraseo.commands.options import Format, FormatOption, Language, Limit, Scheduler, open_lexicon
from phraseo.commands.output import print_rows, tell
from phraseo.model.candidates import ACCEPTABLE

app = typer.Typer()
Candidates = Annotated[list[str], typer.Argument(help="Wordings, as 'discover' gives them.")]
Threshold = Annotated[
    float, typer.Option(help="The likelihood from which a light verb construction is acceptable.")
]
CLASS_HELP = "A VerbNet class, a synset, or a noun that stands for the nouns under it."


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


@app.command("light-verbs")
def light_verbs(
    context: typer.Context,
    noun: Annotated[str | None, typer.Argument(help="Which light verbs go with it?")] = None,
    verb: Annotated[str | None, typer.Option(help="Which nouns go with this verb?")] = None,
    word_class: Annotated[str | None, typer.Option("--class", help=CLASS_HELP)] = None,
    threshold: Threshold = ACCEPTABLE,
    limit: Limit = 30,
    language: Language = None,
    format: FormatOption = Format.table,
) -> None:
    """Rank the light verbs of a noun, or the nouns of a class with a verb, unseen ones too."""
    rows = open_lexicon(context).light_verbs(
        noun, verb=verb, word_class=word_class, threshold=threshold, limit=limit, language=language
    )
    print_rows(rows, format, empty="No nouns were found. Try another --verb or --class.")


@app.command()
def productivity(
    context: typer.Context,
    word_class: Annotated[str, typer.Argument(metavar="CLASS", help=CLASS_HELP)],
    threshold: Threshold = ACCEPTABLE,
    limit: Limit = 0,
    language: Language = None,
    format: FormatOption = Format.table,
) -> None:
    """Give the share of a class's nouns that go with each light verb."""
    rows = open_lexicon(context).productivity(word_class, threshold=threshold, language=language)
    print_rows(rows[: limit or None], format, empty="The counts have no verb-object pairs.")
