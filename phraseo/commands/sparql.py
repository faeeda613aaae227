"""The command that queries the lexicon's RDF."""

import os
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands
from phraseo.commands.output import print_rows, tell, write
from phraseo.errors import InputError
from phraseo.model.text import amount

app = Commands()
ResultFormat = Literal["sparql-json", "sparql-xml", "sparql-csv", "sparql-tsv"]
GraphFormat = Literal["turtle", "ntriples", "jsonld", "rdfxml"]


@app.command()
def sparql(
    call: Call,
    query: Annotated[str | None, typer.Argument(help="A query, or a file that holds one.")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", help="A file that holds the query.")
    ] = None,
    limit: options.Limit = 1000,
    timeout: Annotated[float, typer.Option(help="Seconds after which the query is stopped.")] = 30,
    format: Annotated[
        Literal[options.RowFormat, ResultFormat, GraphFormat],
        typer.Option(help="Plain rows, a standard format for results, or RDF for a CONSTRUCT."),
    ] = "table",
    encoding: options.Encoding = None,
) -> None:
    """Query the lexicon's RDF. The usual prefixes, such as ontolex: and phr:, are declared."""
    from phraseo.files import read_lines

    if (query is None) == (file is None):
        raise InputError("Give either a query or a file that holds one.")
    if query and (query.endswith((".rq", ".sparql")) or os.path.isfile(query)):  # noqa: PTH113
        file = Path(query)
    if not file:
        call.refuse("without a file", "encoding")
    text = "".join(read_lines(file, encoding)) if file else query or ""
    result = call.lexicon.sparql(text, limit=limit, seconds=timeout)
    fitting = get_args(GraphFormat if result.kind == "graph" else ResultFormat)
    if format in get_args(options.RowFormat):
        print_rows(result.rows, format, empty="No results. 'phraseo export turtle' shows the data.")
    elif format in fitting:
        write(result.document(format.removeprefix("sparql-")).decode(), None)
    else:
        raise InputError(f"--format {format} does not fit this query. Use {', '.join(fitting)}.")
    if result.truncated:
        tell(f"The result was cut after {amount(limit, 'rows')}. --limit 0 prints all.")
