"""Commands that make a lexicon and look after it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from phraseo.commands import options
from phraseo.commands.calls import Call, Commands
from phraseo.commands.output import counted, print_rows, say, tell
from phraseo.model.text import amount

if TYPE_CHECKING:
    from phraseo.model.annotation import Judgement
    from phraseo.model.article import Disagreement
    from phraseo.model.health import Health, Overview

app = Commands()
SHOWN_LABELS = 20
DATABASES = "sqlite, or an empty PostgreSQL database: postgresql://user@host/name."
DatabaseOption = Annotated[str, typer.Option("--database", metavar="URL", help=DATABASES)]


@app.command()
def init(
    call: Call,
    language: Annotated[str, typer.Option("--lang", help="The lexicon's language.")] = "en",
    database: DatabaseOption = "sqlite",
) -> None:
    """Make an empty lexicon."""
    from phraseo.lexicon.front import Lexicon

    with Lexicon.create(call.folder, language, database=database) as lexicon:
        tell(f"Made a lexicon in {lexicon.folder}. Next: 'phraseo import' or 'phraseo add'.")
    _mention_password(database)


@app.command()
def info(call: Call, format: options.Format = "table") -> None:
    """List the lexicon's entries, fitted models and sources, with their sizes."""
    overview = call.lexicon.info()
    own, *sources = _info_rows(overview)
    if format != "table":
        print_rows([own, *sources], format)
        return
    sizes = {
        "database": overview.database_bytes,
        "sources": sum(overview.source_bytes.values()),
        "derived": overview.derived_bytes,
        "backups": overview.backup_bytes,
    }
    total = sum(overview.entries.values())
    lines = {
        "Folder": overview.folder,
        "Language": overview.language,
        "Database": f"{overview.database}, format {overview.format}",
        "Entries": f"{total:,} ({counted(overview.entries)})" if total else "none",
        "On disk": ", ".join(f"{part} {_size(size)}" for part, size in sizes.items() if size),
    }
    for name, value in lines.items():
        say(f"{name:<10}{value}")
    for number, model in enumerate(overview.fitted):
        say(f"{'' if number else 'Fitted':<10}{model}")
    typer.echo()
    for row in sources:
        row |= {"checksum": row["checksum"][:12], "holds": counted(row["sizes"])}
        row["files"] = row["bytes"] and _size(row["bytes"])
    brief = ("name", "kind", "language", "version", "licence", "checksum", "files", "holds")
    print_rows(sources, format, brief=brief, empty="No sources yet. Add one with 'phraseo import'.")
    _mention_unfinished(overview.unfinished)
    for notice in overview.notices:
        tell(notice)


@app.command()
def check(
    call: Call,
    rebuild: Annotated[
        bool, typer.Option(help="Make scores, the search index and caches anew.")
    ] = True,
    discard_unfinished: Annotated[
        bool, typer.Option("--discard-unfinished", help="Also clear imports that could resume.")
    ] = False,
    format: options.Format = "table",
) -> None:
    """Verify the lexicon, clear leftovers, and list entries that the corpus contradicts."""
    health = call.lexicon.check(rebuild=rebuild, discard_unfinished=discard_unfinished)
    for repair in health.repairs:
        tell(repair)
    _mention_unfinished(health.unfinished)
    if health.damage:
        _report_damage(health, format)
        raise typer.Exit(1)
    tell(f"The lexicon is whole.{' Derived data was rebuilt.' if health.rebuilt else ''}")
    _mention_stray(health.stray_labels)
    _mention_trees(health.disagreements)
    for code, lack in health.unchecked.items():
        tell(f"No constraint in '{code}' was checked. {lack}")
    if health.contradictions:
        tell("The corpus speaks against these stated constraints:")
    empty = "" if health.unchecked else "No corpus contradicts a stated constraint."
    print_rows(health.contradictions, format, empty=empty)


@app.command()
def backup(call: Call, destination: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Make a safe copy, while others go on working."""
    made = call.lexicon.backup(destination)
    tell(f"Backed up to {made}. It is a lexicon: open it with -L, or use 'phraseo restore'.")


@app.command()
def restore(
    call: Call,
    backup: Annotated[Path, typer.Argument(help="A folder that 'phraseo backup' made.")],
    database: DatabaseOption = "sqlite",
) -> None:
    """Make a lexicon from a backup, in the new folder that -L names."""
    from phraseo.lexicon.front import Lexicon

    with Lexicon.restore(backup, call.folder, database=database) as lexicon:
        tell(f"Restored to {lexicon.folder}. 'phraseo check' verifies it.")
    _mention_password(database)


@app.command()
def move(call: Call, database: Annotated[str, typer.Argument(help=DATABASES)]) -> None:
    """Move the lexicon to another database, whole."""
    old = call.lexicon.info().database
    kept = call.lexicon.move(database)
    tell(f"The lexicon is now in {call.lexicon.info().database}. A backup is in {kept}.")
    if old != "sqlite":
        tell(f"{old} is no longer used, and can be dropped.")
    _mention_password(database)


@app.command()
def attach(
    call: Call,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="The database's address, if it has changed.")
    ] = None,
) -> None:
    """Join a folder to its PostgreSQL database again, after either was moved by hand."""
    from phraseo.lexicon.front import Lexicon

    with Lexicon.attach(call.folder, database=database) as lexicon:
        tell(f"{lexicon.folder} uses {lexicon.info().database}. Use no other copy of the folder.")
    _mention_password(database or "sqlite")


def _info_rows(overview: "Overview") -> list[dict[str, Any]]:
    """A row for the lexicon itself, then one for each source."""
    columns = ("name", "kind", "language", "version", "licence", "checksum", "imported_at", "sizes")
    own = dict.fromkeys(columns) | {
        "name": overview.folder.name,
        "kind": "lexicon",
        "language": overview.language,
        "version": overview.format,
        "sizes": {"entries": sum(overview.entries.values())} | overview.entries,
        "bytes": overview.database_bytes,
        "database": overview.database,
    }
    return [own] + [
        {column: getattr(source, column) for column in columns}
        | {"bytes": overview.source_bytes.get(source.name), "database": None}
        for source in overview.sources
    ]


def _report_damage(health: "Health", format: str) -> None:
    print_rows(health.damage, format, brief=("part", "fault"))
    tell("The lexicon is damaged.")
    for remedy in dict.fromkeys(damage.remedy for damage in health.damage):
        tell(remedy)


def _mention_unfinished(names: list[str]) -> None:
    for name in names:
        tell(
            f"The import of '{name}' is unfinished. If it is not running, run it again to resume, "
            "or clear it with 'phraseo check --discard-unfinished'."
        )


def _mention_stray(labels: "list[Judgement]") -> None:
    if labels:
        tell(f"Labels that count for nothing, as no corpus has their sentence ({len(labels):,}):")
        for each in labels[:SHOWN_LABELS]:
            tell(f"  {each.expression}  {each.line}  {each.annotator}: {each.label}  {each.text}")
        if labels[SHOWN_LABELS:]:
            tell(f"  ... and {len(labels) - SHOWN_LABELS:,} more")
        tell(
            "Import their corpus, or withdraw each: "
            "phraseo label EXPRESSION LINE none --annotator NAME (--adjudicate for a ruling)"
        )


def _mention_trees(found: "list[Disagreement]") -> None:
    if found:
        tell(f"Entries whose words the corpus mostly gives another tree ({len(found):,}):")
        for each in found:
            counted = "counted" if each.counted else "not counted"
            lines = f"{amount(each.typed_lines, 'lines')} as typed, {amount(each.lines, 'others')}"
            tell(f"  {each.expression}: {lines} ({counted}), as in “{each.example}”")
        tell("If such lines are the expression: phraseo edit EXPRESSION --tree corpus")


def _mention_password(database: str) -> None:
    from phraseo.schema.location import password_in

    if password_in(database):
        tell("The password was not stored. From now on, give it in PGPASSWORD or ~/.pgpass.")


def _size(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
