"""Commands that label the uses of entries."""

from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands import options
from phraseo.commands.groups import evaluate_app, export_app, import_app
from phraseo.commands.options import Expression, Format, Language, open_lexicon
from phraseo.commands.output import print_report, print_rows, tell
from phraseo.model.lines import LABELS

app = typer.Typer()
SHOWN_CONFLICTS = 20
OneEntry = Annotated[str | None, typer.Option("--entry", help="Only this expression's labels.")]
AnyEntry = Annotated[str | None, typer.Argument(help="An entry; by default, all.")]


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


@app.command()
def labels(
    context: typer.Context,
    expression: AnyEntry = None,
    line: Annotated[
        str | None, typer.Argument(help="A sentence id or a line id, for that use's history.")
    ] = None,
    limit: options.Limit = 0,
    language: Language = None,
    format: options.FormatOption = Format.table,
) -> None:
    """List the standing labels, or every label that one use was ever given."""
    lexicon = open_lexicon(context)
    found = (
        lexicon.label_history(expression, line, language)
        if expression and line
        else lexicon.judgements(expression, language)
    )
    print_rows(
        found[: limit or None],
        format,
        brief=(
            "expression",
            "sentence_id",
            "annotator",
            "label",
            "sense",
            "adjudicated",
            "when",
            "note",
        ),
        empty="There are no labels. Give one with 'phraseo label', or in 'phraseo serve'.",
    )


@app.command()
def disputes(
    context: typer.Context,
    expression: AnyEntry = None,
    settled: Annotated[bool, typer.Option("--settled", help="Add the adjudicated uses.")] = False,
    limit: options.Limit = 50,
    language: Language = None,
    format: options.FormatOption = Format.table,
) -> None:
    """List the uses whose labels differ. Settle one with 'label --adjudicate'."""
    found = open_lexicon(context).disputes(
        expression, settled=settled, limit=limit, language=language
    )
    rows = [
        {
            "expression": each.expression,
            "sentence_id": each.sentence_id,
            "line": each.line,
            "labels": {given.annotator: given.label for given in each.judgements},
            "adjudicated": each.adjudication.label if each.adjudication else None,
            "text": each.text,
        }
        for each in found
    ]
    print_rows(rows, format, empty="No use is in dispute. --settled lists the adjudicated ones.")


@evaluate_app.command("agreement")
def evaluate_agreement(
    context: typer.Context,
    tables: Annotated[
        list[Path] | None,
        typer.Argument(help="Stand-off tables; by default, the lexicon's own labels."),
    ] = None,
    expression: OneEntry = None,
    language: Language = None,
    encoding: options.Encoding = None,
    format: options.FormatOption = Format.table,
) -> None:
    """Measure annotators' agreement: observed, Cohen's kappa and Krippendorff's alpha."""
    from phraseo.lexicon import Lexicon

    print_rows(
        Lexicon.table_agreement(*tables, expression=expression, encoding=encoding)
        if tables
        else open_lexicon(context).agreement(expression, language=language),
        format,
        empty="No use has labels from two annotators. Have a second one label the same uses.",
    )


@export_app.command("annotations")
def export_annotations(
    context: typer.Context,
    output: Annotated[Path, typer.Option("-o", "--output", help="A .tsv, .csv or .cupt file.")],
    expression: OneEntry = None,
    format: Annotated[
        str | None, typer.Option(help="tsv, csv or cupt; by default, as the file's name ends.")
    ] = None,
    language: Language = None,
) -> None:
    """Write everyone's labels as a stand-off table, or their sentences as .cupt."""
    lexicon = open_lexicon(context)
    count = lexicon.export_annotations(output, expression, format=format, language=language)
    hint = "" if count else " Give some with 'phraseo label', or in 'phraseo serve'."
    tell(f"Wrote {count:,} labels to {output}.{hint}")


@import_app.command("annotations")
def import_annotations(
    context: typer.Context,
    paths: options.Paths,
    annotator: Annotated[
        str | None,
        typer.Option(help="Whose labels, where the file does not say; by default, yours."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Supersede the same annotators' differing labels.")
    ] = False,
    language: Language = None,
    encoding: options.Encoding = None,
) -> None:
    """Add labels from stand-off tables or .cupt files, even before their corpus."""
    report = open_lexicon(context).import_annotations(
        *paths, annotator=annotator, replace=replace, language=language, encoding=encoding
    )
    print_report(report)
    if report.conflicts:
        tell(f"{len(report.conflicts):,} labels were left as they are; --replace takes the file's.")
        tell("\n".join(report.conflicts[:SHOWN_CONFLICTS]))
