"""Commands for telling literal uses from idiomatic ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands
from phraseo.commands.output import print_rows, tell
from phraseo.model.text import amount

app = Commands()


@dataclass
class Classifying(Call):
    """A command that classifies the uses in a table."""

    table: Annotated[
        Path, typer.Argument(help="Columns: id, expression, label, and text with <b>key words</b>.")
    ]
    rule: Annotated[
        bool, typer.Option("--rule", help="Use the rule that needs no labels, not the classifier.")
    ] = False
    encoder: Annotated[
        str | None, typer.Option(help="Where the classifier's encoder is, if it moved.")
    ] = None
    language: options.Language = None
    encoding: options.Encoding = None


@app.command()
def train(
    call: Call,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables of labelled uses; by default, the lexicon's annotations."),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A pretrained encoder: its hub name or its folder.")
    ] = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    format: options.Format = "table",
) -> None:
    """Fit the classifier of literal uses, which 'classify' and 'find --predict' use."""
    training = call.lexicon.train(files or (), **call.arguments("files", "format"))
    sizes = ", ".join(amount(count, what) for what, count in training.sizes.items())
    done = "was already trained" if training.unchanged else "is trained"
    tell(f"The classifier of literal uses, '{training.name}', {done} on {sizes}.")
    tell("By cross-validation:")
    print_rows(training.scores, format)


@app.command()
def classify(call: Classifying, limit: options.Limit = 0, format: options.Format = "table") -> None:
    """Call each use in a table literal or idiomatic."""
    predictions = call.lexicon.classify(call.table, **call.arguments("table", "limit", "format"))
    if not call.rule and any(prediction.basis == "rule" for prediction in predictions):
        tell("Where no classifier applies, the canonical-form rule decided. 'train' fits one.")
    empty = "The table has no rows. Give each use a row with its expression and its text."
    print_rows(predictions[: limit or None], format, empty=empty)
