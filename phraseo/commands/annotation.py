"""Commands that label the uses of entries."""

from typing import Annotated

import typer

from phraseo.commands.options import Expression, Language, open_lexicon
from phraseo.commands.output import tell
from phraseo.model.lines import LABELS

app = typer.Typer()


@app.command()
def label(
    context: typer.Context,
    expression: Expression,
    line: Annotated[str, typer.Argument(help="A sentence id or a line id, as 'find' gives them.")],
    name: Annotated[str, typer.Argument(metavar="LABEL", help=f"{', '.join(LABELS)}; or none.")],
    sense: Annotated[int | None, typer.Option(help="The number of the sense that is used.")] = None,
    note: Annotated[str, typer.Option(help="A remark on this use.")] = "",
    annotator: Annotated[str | None, typer.Option(help="Whose label; by default, yours.")] = None,
    adjudicate: Annotated[
        bool, typer.Option("--adjudicate", help="Overrule the annotators' labels.")
    ] = False,
    language: Language = None,
) -> None:
    """Label one use of an entry. Its counts and profile leave out literal and false uses."""
    lexicon = open_lexicon(context)
    with lexicon.acting_as(annotator or lexicon.user):
        match = lexicon.label(
            expression,
            line,
            None if name == "none" else name,
            sense=sense,
            note=note,
            adjudicate=adjudicate,
            language=language,
        )
    tell(f"{match.sentence_id}: '{match.match}' is labelled {name}.")
