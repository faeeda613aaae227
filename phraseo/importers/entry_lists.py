"""What the rows of a list say of each expression."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from phraseo.errors import ConflictError, InputError, NotFoundError
from phraseo.importers.cross_references import Pointer
from phraseo.importers.tables import Row
from phraseo.model.amending import with_tree
from phraseo.model.cells import (
    COLUMNS,
    CONTENT_COLUMNS,
    SENSE_COLUMNS,
    SENSE_LINKS,
    cell_lines,
    with_entry_cells,
    with_sense_cells,
)
from phraseo.model.entry import CATEGORIES, Entry, Example, Link, Sense
from phraseo.model.forms import identity_of
from phraseo.model.language import language as language_rules
from phraseo.model.notation import link_target, parse_link
from phraseo.model.record import id_of_identity
from phraseo.model.sense_ids import keyed, wording
from phraseo.model.source import ImportReport
from phraseo.model.statements import STATED, Statement, together
from phraseo.model.text import key, some
from phraseo.model.validation import checked, typed_form

_CATEGORY_KEYS = {key(category) for category in CATEGORIES}


@dataclass
class Listing:
    """What a file says of one expression, which is yet to be analysed."""

    form: str
    language: str
    verbal: bool | None = None
    senses: list[Sense] = field(default_factory=list)
    """The `id` of each is its key in the file, if it has one."""
    links: list[Link] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    examples: tuple[Example, ...] = ()
    references: dict[str, Pointer] = field(default_factory=dict)
    """The glosses that the file itself marks as naming another expression."""

    @cached_property
    def id(self) -> str:
        """The `imported_id` of its entry."""
        return id_of_identity(self.language, identity_of(self.form, self.language))

    @property
    def definitions(self) -> list[str]:
        listed = [each.definition for each in self.senses] + [r["definition"] for r in self.rows]
        return [*filter(None, listed)]

    def link(self, link: Link) -> None:
        """Add a link whose target is an expression."""
        code, expression = link_target(link.target, self.language)
        target = id_of_identity(code, identity_of(expression, code))
        self.links.append(replace(link, target=target, target_sense=""))

    def completed(self, analysed: Entry, keys: dict[str, str]) -> Statement:
        """`keys` collects the wording that each sense key of the source stands for."""
        entry, senses = analysed, list(self.senses)
        if self.links or self.examples:
            entry = replace(entry, links=tuple(self.links), examples=self.examples)
        for row in self.rows:
            with located(row):
                entry = _with_row(entry, row, senses)
        if senses:
            entry = together([replace(entry, senses=(*self._keyed(senses, keys),))])
        stated = (name for name in STATED if any(row[name] for row in self.rows))
        return Statement(checked(entry), frozenset(stated))

    def _keyed(self, senses: Iterable[Sense], keys: dict[str, str]) -> Iterator[Sense]:
        """A key holds within one expression, and for the first definition that has it."""
        for sense in senses:
            if sense.id:
                own, said = keyed(f"{self.id}\t{sense.id}"), wording(sense)
                sense = replace(sense, id=own if said in (keys.setdefault(own, said), "") else "")
            yield sense


@contextmanager
def located(row: Row) -> Iterator[None]:
    """Say in which row a mistake lies."""
    try:
        yield
    except (ConflictError, InputError, NotFoundError) as error:
        raise row.error(str(error)) from None


def listings(
    rows: list[Row], language: Callable[[str], str], report: ImportReport
) -> list[Listing]:
    """`language` gives the code that a cell stands for, empty or not."""
    found: dict[tuple[str, str], Listing] = {}
    strange: dict[str, None] = {}
    for row in rows:
        cells = {name: cell for name, cell in row.cells.items() if cell and name in COLUMNS}
        if "definition" in row.spoilt:  # without it, the sense cannot be told from the others
            cells = {name: cell for name, cell in cells.items() if name not in SENSE_COLUMNS}
        if "source" in cells:  # the file is the source; this says where the file got it
            cells.setdefault("citation", cells.pop("source"))
        if "category" in cells and key(cells["category"]) not in _CATEGORY_KEYS:
            strange[cells.pop("category")] = None
        with located(row):
            form, *variants = map(typed_form, _whole_forms(row["expression"]))
            code = language(row["language"])
            listing = found.setdefault((code, identity_of(form, code)), Listing(form, code))
            for other in variants:
                variant = found.setdefault((code, identity_of(other, code)), Listing(other, code))
                if variant is not listing and not variant.links:
                    variant.links.append(Link("variant", listing.id))
            for text in (*cell_lines(row["links"]), *cell_lines(row[SENSE_LINKS])):
                listing.link(parse_link(text))
        if cells.keys() - {"expression", "language", "links"}:
            listing.rows.append(replace(row, cells=cells))
        marker = language_rules(code).infinitive_marker
        if marker and row["definition"].lower().startswith(f"{marker} "):
            listing.verbal = True
    if strange:
        report.notes.append(
            f"Categories left out, as they are none of {', '.join(CATEGORIES)}: {some(strange)}."
        )
    return list(found.values())


def _whole_forms(cell: str) -> list[str]:
    """A slash with spaces parts whole expressions, if each has several words and repeats one."""
    forms = cell.split(" / ")
    words = [key(form).split() for form in forms]
    are_whole = all(own[1:] and not {*own}.isdisjoint(words[0]) for own in words)
    return forms if are_whole else [cell]


def _with_row(entry: Entry, row: Row, senses: list[Sense]) -> Entry:
    """The entry with the row's own cells. The row's sense is added to `senses`."""
    if row["tree"]:
        entry = with_tree(entry, row["tree"])
    stated = with_entry_cells(entry, row.cells)
    sense = with_sense_cells(Sense(), row.cells, entry)
    own = (sense,) if any(row[column] for column in CONTENT_COLUMNS) else ()
    constraints = (*entry.constraints, *stated.constraints)
    new = checked(replace(stated, senses=own, constraints=constraints))
    senses += (replace(each, id=row["sense id"]) for each in new.senses)
    return replace(new, senses=())
