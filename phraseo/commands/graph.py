"""`phraseo graph`: the lexicon as a graph of entries, words and synsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from phraseo.commands import options
from phraseo.commands.calls import Commands, Printing
from phraseo.commands.output import say, tell, write
from phraseo.commands.overview import CommandGroup
from phraseo.errors import InputError

if TYPE_CHECKING:
    from phraseo.model.graph import Relative, Subgraph


class NeighbourhoodByDefault(CommandGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """`graph EXPR` is `graph neighbourhood EXPR`, unless EXPR is a mistyped subcommand."""
        if args[:1] in (["-L"], ["--lexicon"]) and args[2:]:
            args = [*args[2:], *args[:2]]
        if args and args[0] not in (*self.commands, "--help", "-h"):
            followed = len(args) > 1 and not args[1].startswith("-")
            if not (followed and get_close_matches(args[0], self.commands)):
                args = ["neighbourhood", *args]
        return super().parse_args(ctx, args)


app = Commands()
graph_app = app.group(
    "graph",
    "Follow the links between entries, words and synsets. 'graph EXPR' shows what is near.",
    cls=NeighbourhoodByDefault,
)
Subject = Annotated[str, typer.Argument(help="An expression, a word or a synset id.")]
View = Annotated[
    Literal[options.RowFormat, "svg", "graphml"], typer.Option(help="Rows, a picture, or GraphML.")
]
SUGGEST = "'phraseo graph suggest' offers synsets for an entry that has none."
UNLINKED = f"Nothing is linked to it. {SUGGEST}"


@dataclass(kw_only=True)
class Drawing(Printing):
    """A command whose result can be rows or a graph."""

    format: View = "table"  # type: ignore[assignment]
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A .svg or .graphml file to write.")
    ] = None

    def drawn(self, graph: "Subgraph") -> bool:
        """Write a picture or GraphML, if one is asked for."""
        from phraseo.exporters.graph_svg import graph_svg
        from phraseo.exporters.graphml import graphml

        output = self.output
        kind = output.suffix.lower()[1:] if output and self.format == "table" else self.format
        if kind == "svg":
            write(graph_svg(graph), output)
        elif kind == "graphml":
            write("".join(graphml((*graph.nodes, *graph.edges))), output)
        elif output:
            raise InputError("-o writes a .svg or .graphml file. To keep rows, redirect with >.")
        if output:
            tell(f"Wrote {output}.")
        return kind in ("svg", "graphml")

    def print_relatives(
        self, expression: str, found: "list[Relative]", columns: Sequence[str], empty: str
    ) -> None:
        from phraseo.model.graph import Subgraph

        if not self.drawn(Subgraph.around(expression, (it for it in found if it.expression))):
            self.print(found, empty, ("expression", *columns, "definition"))
        elif not found:
            tell(empty)


@graph_app.command()
def neighbourhood(
    call: Drawing,
    expression: Subject,
    depth: Annotated[int, typer.Option(help="How many edges to follow.")] = 2,
    limit: Annotated[
        int, typer.Option(min=0, help="Most edges of one relation from a node; 0 keeps all.")
    ] = 6,
) -> None:
    """Show the senses, words, entries and relations around an expression."""
    graph = call.lexicon.neighbourhood(expression, depth=depth, limit=limit, language=call.language)
    if call.format == "table" and not call.output:
        _print_outline(graph)
    elif not call.drawn(graph):
        call.print(graph.steps(), empty=UNLINKED)
    if not call.lexicon.sources("wordnet", "multiwordnet"):
        tell("Most links come from a wordnet. Add one with 'phraseo import wordnet'.")
    if graph.omitted:
        tell(f"Edges left out: {graph.omitted:,}. --limit 0 shows all.")


@graph_app.command()
def path(call: Drawing, start: Subject, end: Subject) -> None:
    """Say how two expressions are connected."""
    graph = call.lexicon.path(start, end, language=call.language)
    empty = f"No path leads from '{start}' to '{end}'. {SUGGEST}"
    if not graph.edges and (call.output or call.format in ("svg", "graphml")):
        raise InputError(empty)
    if not call.drawn(graph):
        call.print(graph.steps(), brief=("sentence", "definition"), empty=empty)


@graph_app.command()
def lookup(
    call: Printing,
    word: Annotated[str, typer.Argument(help="A word or a compound.")],
    upos: options.PartOfSpeech = None,
    limit: options.Limit = 0,
) -> None:
    """List a word's senses in the imported wordnets."""
    call.print(
        call.lexicon.word_senses(word, upos=upos, language=call.language)[: limit or None],
        brief=("synset", "words", "broader", "definition"),
        empty=f"No wordnet here has '{word}'. Check --lang, or run 'phraseo import wordnet'.",
    )


@graph_app.command()
def paraphrases(call: Drawing, expression: options.Expression, limit: options.Limit = 20) -> None:
    """List single words that say the same: 'die' for 'kick the bucket'."""
    found = call.lexicon.paraphrases(call.meant(expression))[: limit or None]
    empty = f"No single word is known to say that. {SUGGEST}"
    call.print_relatives(expression, found, ("relation", "synset"), empty)


@graph_app.command()
def family(call: Drawing, expression: options.Expression, limit: options.Limit = 20) -> None:
    """List an expression's confirmed and likely variants, with their frequencies."""
    found = call.lexicon.family(call.meant(expression), limit=limit)
    empty = "No variant was found. 'phraseo variants' also lists substitutions."
    if found and call.format == "table" and not call.output:
        say(f"{found[0].frame}\n")
    call.print_relatives(expression, found, ("relation", "frequency"), empty)


@graph_app.command()
def families(call: Printing, limit: options.Limit = 20) -> None:
    """List the lexicon's sets of variants, then its shared frames, largest first."""
    found = call.lexicon.families(limit=limit, language=call.language)
    short = [
        {"frame": each.frame, "size": each.size, "members": each.schema or _first(each.members, 6)}
        for each in found
    ]
    empty = "No two entries share a frame or a variant link. Add some with 'phraseo add'."
    call.print(short if call.format == "table" else found, empty=empty)


@graph_app.command()
def equivalents(
    call: Drawing,
    expression: Subject,
    to: Annotated[str | None, typer.Option(help="A language; by default, every other.")] = None,
    limit: options.Limit = 40,
) -> None:
    """List what says the same in another language."""
    found = call.lexicon.equivalents(expression, to, language=call.language)[: limit or None]
    empty = (
        "No equivalent is known. It takes a wordnet of each language ('phraseo import multiwordnet "
        f"--lang it') and, if their versions differ, the ili-map files of both. {SUGGEST}"
    )
    call.print_relatives(expression, found, ("language", "relation"), empty)


@graph_app.command()
def similar(
    call: Drawing,
    expression: Annotated[str, typer.Argument(help="An entry, or a meaning in your own words.")],
    limit: options.Limit = 10,
    space: Annotated[str | None, typer.Option(help="A space; by default, the newest.")] = None,
) -> None:
    """List the entries of like meaning."""
    found = call.lexicon.similar_entries(
        expression, limit=limit, space=space, language=call.language
    )
    empty = "No definition is like it. Give entries definitions, or run 'phraseo build space'."
    call.print_relatives(expression, found, ("similarity",), empty)


@graph_app.command()
def suggest(call: Printing, expression: options.Expression, limit: options.Limit = 5) -> None:
    """Suggest synsets for an entry, from its definitions and links."""
    found = call.lexicon.suggest_synsets(expression, limit=limit, language=call.language)
    empty = "Nothing points to a new synset. It takes a wordnet, and a definition or a link."
    call.print(found, empty=empty)
    if found and call.format == "table":
        tell(f'To accept the first: phraseo edit "{expression}" --synset {found[0].synset}')


def _print_outline(graph: "Subgraph") -> None:
    """Each node that has edges, and under it a line to each relation."""
    from phraseo.model.graph import in_words

    definitions = {node.id: node.definition for node in graph.nodes}
    outline: dict[tuple[str, str], dict[str, list[str]]] = {}
    for step in graph.steps():
        relations = outline.setdefault((step.source_id, step.source), {})
        relations.setdefault(in_words(step.relation), []).append(step.target)
    width = max((len(words) for relations in outline.values() for words in relations), default=0)
    blocks = [
        f"{label}  {definitions[node]}".rstrip()
        + "".join(f"\n  {words:<{width}}  {'; '.join(ends)}" for words, ends in relations.items())
        for (node, label), relations in outline.items()
    ]
    if blocks:
        say("\n\n".join(blocks))
    else:
        tell(UNLINKED)


def _first(members: Sequence[str], count: int) -> list[str]:
    return [*members[:count], *["…"] * (len(members) > count)]
