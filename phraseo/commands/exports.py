"""`phraseo export`: one command for each format, and one function for each family of formats."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands
from phraseo.commands.output import tell, write
from phraseo.files import refuse_other_ending
from phraseo.model.text import amount

app = Commands()
export_app = app.group(
    "export", "Write a dictionary for readers, linked data, or a file for other tools."
)
DICTIONARIES = {
    "dmlex": "DMLex JSON, for one language.",
    "tei": "TEI Lex-0.",
    "csv": "A table that can be edited and imported again.",
    "xlsx": "A workbook that can be edited and imported again.",
}
FOR_READERS = {
    "html": "A dictionary as a static site, in a folder.",
    "pdf": "A dictionary set in two columns, as PDF.",
    "docx": "A dictionary as a Word file with named styles.",
}
RDF_SYNTAXES = {
    "turtle": "Turtle",
    "ntriples": "N-Triples",
    "jsonld": "JSON-LD",
    "rdfxml": "RDF/XML",
    "n3": "N3",
    "trig": "TriG",
}

Query = Annotated[
    str | None, typer.Option("--query", "--search", help="Only what this search finds.")
]
Rejected = Annotated[bool, typer.Option("--include-rejected", help="Export rejected entries too.")]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", help="The file; by default, standard output.")
]


@dataclass
class Exporting(Call):
    """A command that writes entries to a file."""

    output: Annotated[Path, typer.Option("-o", "--output", help="The file to write.")]
    query: Query = None
    include_rejected: Rejected = False

    def report(self, entries: int) -> None:
        hint = "" if entries else " Widen the query, or add entries with 'phraseo import entries'."
        tell(f"Wrote {amount(entries, 'entries')} to {self.output}.{hint}")


@export_app.command()
def graphml(call: Exporting) -> None:
    """Write entries, their words, their synsets and their links as a graph."""
    call.report(call.lexicon.export_graphml(call.output, **call.arguments("output")))


def dictionary(
    call: Exporting,
    language: Annotated[str | None, typer.Option("--lang", help="Only this language.")] = None,
) -> None:
    call.report(
        call.lexicon.export_dictionary(call.command, call.output, **call.arguments("output"))
    )


def for_readers(
    call: Call,
    output: Annotated[Path, typer.Option("-o", "--output", help="The file, or the site's folder.")],
    query: Annotated[
        str | None,
        typer.Option(
            "--query", "--search", help="What this search finds; by default, approved entries."
        ),
    ] = None,
    language: options.Language = None,
    title: Annotated[str | None, typer.Option(help="The title. It is remembered.")] = None,
    preface: Annotated[
        Path | None, typer.Option(help="A text file with the preface. It is remembered.")
    ] = None,
    imprint: Annotated[
        str | None, typer.Option(help="Authors, year and your licence. It is remembered.")
    ] = None,
    frequency: Annotated[
        bool, typer.Option("--frequency", help="Show how common each expression is.")
    ] = False,
) -> None:
    from phraseo.files import read_lines

    text = "".join(read_lines(preface, None)) if preface else None
    given = call.arguments("output", "preface")
    done = call.lexicon.publish(call.command, output, preface=text, **given)
    tell(f"Wrote {amount(done.entries, 'entries')} to {output}.")
    for note in done.notes:
        tell(note)


def rdf(
    call: Call,
    output: Output = None,
    query: Query = None,
    base: Annotated[
        str | None, typer.Option(help="The IRI that all others begin with. It is remembered.")
    ] = None,
    include_rejected: Rejected = False,
    attestations: Annotated[
        int, typer.Option(min=0, help="Add so many unchecked corpus sentences to each entry.")
    ] = 0,
) -> None:
    from phraseo.lexicon.exchange.linked_data import DEFAULT_BASE

    target = output or sys.stdout.buffer
    done = call.lexicon.export_rdf(target, call.command, **call.arguments("output"))
    tell(f"Exported {amount(done.entries, 'entries')} in {done.statements:,} statements.")
    if not done.entries:
        tell("Widen the search." if query else "Make entries with 'phraseo add' or 'import'.")
    elif done.base == DEFAULT_BASE:
        tell(f"The IRIs begin with {done.base}. Before you publish, set your own with --base.")


for name, summary in FOR_READERS.items():
    export_app.command(name, help=summary)(for_readers)
for name, summary in DICTIONARIES.items():
    export_app.command(name, help=summary)(dictionary)
for name, title in RDF_SYNTAXES.items():
    export_app.command(name, help=f"OntoLex-Lemon in {title}.")(rdf)


@export_app.command()
def ontology(output: Output = None) -> None:
    """The ontology of Phraseo's own RDF terms, in Turtle."""
    from phraseo.lexicon.front import Lexicon

    if output:
        refuse_other_ending(output, "turtle")
    write(Lexicon.ontology(), output)


@export_app.command()
def annotations(
    call: Call,
    output: Annotated[Path, typer.Option("-o", "--output", help="A .tsv, .csv or .cupt file.")],
    expression: options.OneEntry = None,
    format: Annotated[
        str | None, typer.Option(help="tsv, csv or cupt; by default, as the file's name ends.")
    ] = None,
    language: options.Language = None,
) -> None:
    """Write everyone's labels as a stand-off table, or their sentences as .cupt."""
    count = call.lexicon.export_annotations(output, expression, format=format, language=language)
    hint = "" if count else " Give some with 'phraseo label', or in 'phraseo serve'."
    tell(f"Wrote {amount(count, 'labels')} to {output}.{hint}")
