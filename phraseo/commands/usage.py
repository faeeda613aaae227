"""Commands for telling literal uses from idiomatic ones."""

from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands.groups import evaluate_app
from phraseo.commands.options import Encoding, Format, FormatOption, Language, Limit, open_lexicon
from phraseo.commands.output import print_rows, tell

app = typer.Typer()

Table = Annotated[
    Path, typer.Argument(help="Columns: id, expression, label, and text with <b>key words</b>.")
]
Rule = Annotated[
    bool, typer.Option("--rule", help="Use the rule that needs no labels, not the classifier.")
]
MovedEncoder = Annotated[
    str | None, typer.Option("--encoder", help="Where the classifier's encoder is, if it moved.")
]


@app.command()
def train(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables of labelled uses; by default, the lexicon's annotations."),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A pretrained encoder: its hub name or its folder.")
    ] = None,
    language: Language = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Learn to tell literal uses from idiomatic ones."""
    training = open_lexicon(context).train(
        files or (), encoder=encoder, language=language, encoding=encoding
    )
    sizes = ", ".join(f"{count:,} {what}" for what, count in training.sizes.items())
    done = "was already trained" if training.unchanged else "is trained"
    tell(f"'{training.name}' {done} on {sizes}. By cross-validation:")
    print_rows(training.scores, format)


@app.command()
def classify(
    context: typer.Context,
    table: Table,
    rule: Rule = False,
    encoder: MovedEncoder = None,
    language: Language = None,
    encoding: Encoding = None,
    limit: Limit = 0,
    format: FormatOption = Format.table,
) -> None:
    """Call each use in a table literal or idiomatic."""
    predictions = open_lexicon(context).classify(
        table, rule=rule, encoder=encoder, language=language, encoding=encoding
    )
    if not rule and any(prediction.basis == "rule" for prediction in predictions):
        tell("Where no classifier applies, the canonical-form rule decided. 'train' fits one.")
    empty = "The table has no rows. Give each use a row with its expression and its text."
    print_rows(predictions[: limit or None], format, empty=empty)


@evaluate_app.command("usage")
def evaluate_usage(
    context: typer.Context,
    table: Table,
    predictions: Annotated[
        Path | None,
        typer.Argument(help="Output of 'classify' as TSV or CSV; by default, classify now."),
    ] = None,
    rule: Rule = False,
    encoder: MovedEncoder = None,
    language: Language = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Score literal-or-idiomatic predictions against a table's labels."""
    scores = open_lexicon(context).evaluate_usage(
        table, predictions, rule=rule, encoder=encoder, language=language, encoding=encoding
    )
    print_rows(scores, format)
