"""Commands that author entries, and that show and undo changes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands
from phraseo.commands.output import print_rows, say, tell
from phraseo.errors import InputError
from phraseo.model.entry import CATEGORIES, STATUSES
from phraseo.model.text import amount

if TYPE_CHECKING:
    from phraseo.model.entry import Entry

app = Commands()


def _option(name: str, help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(name, help=help, metavar=metavar)


Texts = list[str] | None
Numbers = list[int] | None
Tree = Annotated[str | None, _option("--tree", "A tree as 'add' prints it; or auto, or corpus.")]
Category = Annotated[str | None, _option("--category", f"One of {', '.join(CATEGORIES)}.")]
Status = Annotated[str | None, _option("--status", f"One of {', '.join(STATUSES)}.")]
Note = Annotated[str | None, _option("--note", "A note for the editors. It is never published.")]
Definition = Annotated[str | None, _option("--definition", "The definition of a sense.")]
Frame = Annotated[str | None, _option("--frame", "The sense's frame, such as 'sb gives up sth'.")]
Labels = Annotated[
    Texts,
    _option(
        "--label",
        "A usage label for the sense, such as informal; repeatable. To mark a corpus line as "
        "literal, use the command 'label'.",
    ),
]
Synsets = Annotated[Texts, _option("--synset", "A synset id for the sense; repeatable.")]
Examples = Annotated[Texts, _option("--example", "An example; repeatable.")]
Constraints = Annotated[
    Texts, _option("--constraint", "Such as passive=forbidden or beans:number=plural=required.")
]
Links = Annotated[
    Texts,
    _option("--link", "Such as 'synonym=give in', 'see=give in @2' or 'variant:regional=...'."),
]


@dataclass(kw_only=True)
class Writing(Call):
    """The options that finish an article, for `add` and `edit` alike."""

    translations: Annotated[
        Texts, _option("--translation", "Such as 'it: vuotare il sacco'; repeatable.")
    ] = None
    definition_language: Annotated[
        str | None, _option("--definition-lang", "The language of the definition.", "CODE")
    ] = None
    usage: Annotated[str | None, _option("--usage", "A usage note, which is published.")] = None
    origin: Annotated[str | None, _option("--origin", "A note on origin, which is published.")] = (
        None
    )
    comments: Annotated[
        Texts, _option("--comment", "A comment under your name. It is never published.")
    ] = None
    alternative_labels: Annotated[
        Texts, _option("--alternative-label", "A label on an alternative, such as ceiling=US.")
    ] = None


def _changes(call: Call, *others: str) -> Any:
    """The options that were given, without the `others`. They are named as the API names them."""
    given = call.arguments(*others)
    return {name: value for name, value in given.items() if value not in (None, (), [])}


def _print_entry(done: str, entry: "Entry") -> None:
    from phraseo.model.forms import tree_text

    kind = f"{entry.category}, " if entry.category else ""
    say(f"{done} '{entry.form}' ({kind}{entry.status}): {entry.id}")
    say(f"  {tree_text(entry)}")
    if entry.flat_reason:
        tell(f"It is a flat entry: {entry.flat_reason.rstrip('.')}. 'edit --tree' gives it a tree.")


@app.command()
def add(
    call: Writing,
    form: Annotated[str, typer.Argument(help='The form, such as "pull someone\'s leg".')],
    definition: Definition = None,
    labels: Labels = None,
    examples: Examples = None,
    synsets: Synsets = None,
    frame: Frame = None,
    category: Category = None,
    status: Status = None,
    constraints: Constraints = None,
    links: Links = None,
    note: Note = None,
    tree: Tree = None,
    language: options.Language = None,
) -> None:
    """Make an entry from a typed form."""
    entry = call.lexicon.add(**_changes(call))
    _print_entry("Added", entry)
    if not tree and (doubts := call.lexicon.doubts(entry)):
        tell(f"{' '.join(doubts)} Check the spelling and the tree; 'edit --tree' corrects a tree.")


@app.command()
def edit(
    call: Writing,
    expressions: Annotated[Texts, typer.Argument(help="Entries, by form or id.")] = None,
    form: Annotated[str | None, _option("--form", "A new form, which is analysed afresh.")] = None,
    tree: Tree = None,
    category: Category = None,
    status: Status = None,
    note: Note = None,
    sense: Annotated[
        int | None,
        _option("--sense", "The sense to change. Without it, --definition adds one.", "N"),
    ] = None,
    definition: Definition = None,
    labels: Labels = None,
    examples: Examples = None,
    synsets: Synsets = None,
    frame: Frame = None,
    constraints: Constraints = None,
    links: Links = None,
    lines: Annotated[
        Texts, _option("--line", "Keep a line from 'find' as an example; repeatable.", "ID")
    ] = None,
    example: Annotated[
        int | None, _option("--in-example", "The example to rewrite, translate or move.", "N")
    ] = None,
    text: Annotated[str | None, _option("--text", "That example's new text.")] = None,
    cut: Annotated[str | None, _option("--cut", "Words of that example to replace by '…'.")] = None,
    citation: Annotated[str | None, _option("--citation", "Where that example is from.")] = None,
    to_sense: Annotated[
        int | None, _option("--to-sense", "Move that example to a sense; 0 is the entry.", "N")
    ] = None,
    position: Annotated[
        int | None, _option("--position", "The new place of the example, or of the sense.", "N")
    ] = None,
    merge_senses: Annotated[
        Numbers, _option("--merge-sense", "Merge this sense into the one of --sense.", "N")
    ] = None,
    apart: Annotated[
        bool | None,
        typer.Option(
            "--apart/--together",
            help="Show the sense apart from the same sense of another source, or as one.",
        ),
    ] = None,
    drop_senses: Annotated[Numbers, _option("--drop-sense", "Remove a sense.", "N")] = None,
    drop_labels: Annotated[Texts, _option("--drop-label", "Remove a label.")] = None,
    drop_examples: Annotated[Numbers, _option("--drop-example", "Remove an example.", "N")] = None,
    drop_synsets: Annotated[Texts, _option("--drop-synset", "Remove a synset link.")] = None,
    drop_constraints: Annotated[
        Texts, _option("--drop-constraint", "Remove a constraint, such as 'passive'.")
    ] = None,
    drop_links: Annotated[Texts, _option("--drop-link", "Remove the link to an entry.")] = None,
    drop_translations: Annotated[
        Texts, _option("--drop-translation", "Remove a translation.")
    ] = None,
    drop_comments: Annotated[Numbers, _option("--drop-comment", "Remove a comment.", "N")] = None,
    drop_alternative_labels: Annotated[
        Texts, _option("--drop-alternative-label", "Remove an alternative's labels.", "WORD")
    ] = None,
    offer: Annotated[
        str | None, _option("--offer", "accept or decline what a source offers.", "ANSWER")
    ] = None,
    query: Annotated[
        str | None, _option("--query", "Edit every entry that a search finds.")
    ] = None,
    language: options.Language = None,
) -> None:
    """Change one entry, or several in one step."""
    changes = _changes(call, "expressions", "query", "language")
    if not changes or not (expressions or query):
        raise InputError("Name an entry and a change, as in: edit 'give up' --status approved")
    named = [*(expressions or ()), *(call.lexicon.search_ids(query) if query else ())]
    last = call.lexicon.history(limit=1)
    edited = call.lexicon.edit_all(named, language, **changes)
    if call.lexicon.history(limit=1) == last:
        tell("Nothing changed: it was so already." if edited else "No entry fits the query.")
    elif len(edited) == 1:
        _print_entry("Edited", edited[0])
    else:
        typer.echo(f"Edited {len(edited):,} entries. 'phraseo undo' takes that back.")


@app.command()
def remove(
    call: Call,
    expressions: Annotated[Texts, typer.Argument(help="Entries, by form or id.")] = None,
    source: Annotated[
        str | None,
        _option(
            "--source",
            "Remove an imported corpus, list or other source, by the name that 'info' lists.",
            "NAME",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what depends on the source.")
    ] = False,
    language: options.Language = None,
) -> None:
    """Remove entries, or an imported source. Editors' work outlives a source."""
    if bool(expressions) == bool(source) or (dry_run and not source):
        raise InputError("Name either entries to remove, or a source with --source.")
    if not source:
        named = expressions or []
        found = {
            entry.id: entry.form
            for entry in (call.lexicon.entry(e, language, exact=True) for e in named)
        }
        with call.lexicon.change(f"remove {', '.join(found.values())}"):
            for entry_id in found:
                call.lexicon.remove(entry_id)
        say(f"Removed {', '.join(found.values())}. 'phraseo undo' takes that back.")
        return
    call.refuse("with --source", "language")
    dependents = call.lexicon.dependents(source)
    gone = call.lexicon.source(source) if dry_run else call.lexicon.remove_source(source)
    verb, keeps = ("Would remove", "Would keep") if dry_run else ("Removed", "Kept")
    say(f"{verb} the {gone.kind} source '{gone.name}'.")
    if dependents.removed_entries or dependents.removed_senses:
        entries, senses = dependents.removed_entries, dependents.removed_senses
        typer.echo(f"{verb} with it: {amount(entries, 'entries')}, {amount(senses, 'senses')}.")
    if dependents.kept_entries:
        typer.echo(
            f"{keeps}: {amount(dependents.kept_entries, 'entries')} edited, in use or in another "
            f"source; {amount(dependents.kept_senses, 'edited senses')}."
        )
    if dependents.offered_entries:
        typer.echo(
            f"Approved entries stay as they are ({dependents.offered_entries:,}). To change them, "
            "use: edit --query has:offer --offer accept"
        )
    if dependents.derived:
        typer.echo(f"Also resting on it: {dependents.derived}.")


@app.command()
def merge(
    call: Call,
    kept: Annotated[str, typer.Argument(help="The entry that stays.")],
    other: Annotated[str, typer.Argument(help="The entry that is merged into it.")],
    language: options.Language = None,
) -> None:
    """Join two entries. The second one's id leads to the first."""
    _print_entry("Merged into", call.lexicon.merge(kept, other, language))


@app.command()
def split(
    call: Call,
    expression: options.Expression,
    form: Annotated[str, typer.Argument(help="The form of the entry that takes the senses.")],
    senses: Annotated[list[int], _option("--sense", "A sense to move; repeatable.", "N")],
    language: options.Language = None,
) -> None:
    """Move senses of an entry to an entry of their own."""
    _print_entry("Moved to", call.lexicon.split(expression, form, senses, language)[1])


@app.command()
def history(
    call: Call,
    expression: options.AnyEntry = None,
    limit: options.Limit = 20,
    format: options.Format = "table",
    language: options.Language = None,
) -> None:
    """List changes, newest first: who changed what, and when."""
    if not expression:
        call.refuse("without an entry", "language")
    changes = call.lexicon.history(expression, language, limit=limit)
    if format != "table" or not changes:
        print_rows(changes, format, empty="Nothing has changed yet. Begin with 'phraseo add'.")
        return
    for change in changes:
        size = f" ({change.entries:,} entries)" if change.entries > 1 else ""
        undone = " [undone]" if change.undone else ""
        when = f"{change.when[:16].replace('T', ' ')} UTC"
        heading = f"{change.change}  {when}  {change.who}  {change.summary}{size}{undone}"
        lines = (" ".join(difference.split()) for difference in change.differences)
        say("\n      ".join((heading, *lines)))


@app.command()
def undo(
    call: Call,
    change: Annotated[
        int | None, typer.Argument(help="A number from 'history'; by default, your last change.")
    ] = None,
) -> None:
    """Take back your last step: an edit, a label or an import."""
    done = call.lexicon.undo(change)
    say("\n  ".join((f"Change {done.change}: {done.summary}", *done.differences)))
