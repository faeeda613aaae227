"""Families: an expression with its variants, and how often each is used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import select

from phraseo.errors import InputError
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import LIVING, EntryStore
from phraseo.lexicon.resources.view import LanguageView, Resources
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.uses.matching import Matching
from phraseo.lexicon.variants.choices import open_places, shared_out
from phraseo.lexicon.variants.listing import Variants
from phraseo.lexicon.variants.ranking import Ranking
from phraseo.model.edges import CONTENT, entry_node
from phraseo.model.entry import Entry, Expression
from phraseo.model.graph import Relative
from phraseo.model.shapes import shape_of
from phraseo.model.variants import LIKELY, FamilyMember, schema
from phraseo.schema.database import Database
from phraseo.schema.entries import components, entries, links

BLANK = "…"
VARYING = (*CONTENT, "ADP", "PART")


@dataclass(frozen=True)
class Family:
    frame: str | None
    """Its lemmas, with `…` for the word that varies; None for a family of confirmed variants."""
    size: int
    members: tuple[str, ...]
    schema: str | None = None
    """Confirmed variants in one line, each with its frequency."""
    frequencies: tuple[int | None, ...] = ()


@dataclass(eq=False)
class Families:
    _folder: Folder
    _database: Database
    _resources: Resources
    _store: EntryStore
    _lookup: Lookup
    _matching: Matching
    _ranking: Ranking
    _variants: Variants

    def family(
        self, expression: Expression, *, limit: int = 20, language: str | None = None
    ) -> list[Relative]:
        """The confirmed variants of an expression, then the likely ones.

        Each row's `frame` is the schema of the whole family.
        """
        entry = self._lookup.in_any_language(expression, language)
        entry = entry or self._lookup.resolve(expression, language)
        if len(entry.components) < 2:
            raise InputError(f"'{entry.form}' is one word. A family is one of expressions.")
        members = self.members(entry)
        members += [
            FamilyMember(row.variant, row.frequency, row.entry_id, likely=True)
            for row in self._variants.offered(entry)
            if row.kind == LIKELY
        ]
        members = members[: limit + 1 if limit else None]
        listed = self._store.entries(filter(None, (each.entry_id for each in members)))
        definitions = {each.id: entry_node(each).definition for each in listed}
        return [
            Relative(
                each.form,
                entry.language,
                "likely variant" if each.likely else "variant",
                definitions.get(each.entry_id or "", ""),
                frame=schema(members),
                entry_id=each.entry_id,
                frequency=each.frequency,
            )
            for each in members[1:]
        ]

    def families(self, *, limit: int = 20, language: str | None = None) -> list[Family]:
        """The sets of confirmed variants, then the frames that entries share; largest first."""
        code = self._folder.code(language)
        found = [
            Family(
                None,
                len(own),
                (*(m.form for m in own),),
                schema(own),
                (*(m.frequency for m in own),),
            )
            for own in self._confirmed(self.groups(code))
        ]
        found += self._frames(code)
        return sorted(found, key=lambda f: (not f.schema, -f.size, f.members))[: limit or None]

    def members(self, entry: Entry) -> list[FamilyMember]:
        """The entry itself, its alternatives and the entries that are linked to it as variants."""
        listed = [entry, *(self._ranking.linked(entry) if entry.id else ())]
        counted = self._counted(self._resources.of(entry.language), listed)
        return [member for own in counted for member in own]

    def schema_of(self, entry: Entry) -> str:
        """Its confirmed family in one line, or nothing if it has none."""
        alone = not open_places(entry)
        return "" if alone and not self._ranking.linked(entry) else schema(self.members(entry))

    def schemas(
        self, ids: Collection[str] | None = None, among: Collection[str] | None = None
    ) -> dict[str, str]:
        """The schema of each entry that has confirmed variants, by its id: of all, or of some.

        With `among`, the schemas name no other entries than those.
        """
        groups = [each for each in self.groups() if ids is None or any(own in ids for own in each)]
        if among is not None:
            groups = [[own for own in each if own in among] for each in groups]
        return {
            member.entry_id: text
            for members in self._confirmed(groups)
            for text in [schema(members)]
            for member in members
            if member.entry_id
        }

    def groups(self, language: str | None = None) -> list[list[str]]:
        """The ids of each confirmed family. It opens with the entry that is no variant."""
        wanted = select(entries.c.id).where(LIVING)
        wanted = wanted.filter_by(language=language) if language else wanted
        linked = select(links.c.entry_id, links.c.target).filter_by(kind="variant")
        pairs = self._database.rows(
            linked.where(links.c.entry_id.in_(wanted), links.c.target.in_(wanted))
        )
        choices = self._database.column(
            wanted.where(entries.c.form.contains("/") | entries.c.form.contains("("))
        )
        groups = {own: {own} for own in (*choices, *(each for pair in pairs for each in pair))}
        for own, target in pairs:
            joined = groups[own] | groups[target]
            groups.update(dict.fromkeys(joined, joined))
        variants = {own for own, _ in pairs}
        distinct = {min(group): group for group in groups.values()}.values()
        named = select(entries.c.id, entries.c.form)
        forms = {row.id: row.form for row in self._database.rows_among(named, entries.c.id, groups)}
        return [sorted(group, key=lambda own: (own in variants, forms[own])) for group in distinct]

    def _confirmed(self, groups: Sequence[Sequence[str]]) -> list[list[FamilyMember]]:
        listed = list(self._store.entries(own for ids in groups for own in ids))
        counted: dict[str, list[FamilyMember]] = {}
        for code in {entry.language for entry in listed}:
            own = [entry for entry in listed if entry.language == code]
            members = self._counted(self._resources.of(code), own)
            counted |= {entry.id: each for entry, each in zip(own, members, strict=True)}
        families = ([member for own in ids for member in counted[own]] for ids in groups)
        return [members for members in families if len(members) > 1]

    def _counted(self, view: LanguageView, listed: Sequence[Entry]) -> list[list[FamilyMember]]:
        return [
            [
                FamilyMember(
                    form,
                    sum(map(len, lines)) if view.corpora.with_lines else _pair_count(view, tree),
                    entry.id or None,
                    scale=view.corpora.of_entry(entry).scale,
                )
                for form, tree, lines in own
            ]
            for entry, own in zip(listed, shared_out(view, self._matching, listed), strict=True)
        ]

    def _frames(self, code: str) -> list[Family]:
        wanted = (entries.c.language == code, LIVING)
        held = (
            select(components).join(entries, entries.c.id == components.c.entry_id).where(*wanted)
        )
        frames: dict[tuple[str, str], set[str]] = {}
        forms = dict(self._database.rows(select(entries.c.id, entries.c.form).where(*wanted)))
        rows = self._database.rows(held.order_by(components.c.entry_id, components.c.position))
        for own, group in groupby(rows, lambda row: row.entry_id):
            parts = [next(same) for _, same in groupby(group, lambda row: row.position)]
            places = [at for at, p in enumerate(parts) if p.upos in VARYING and not p.slot]
            for at in places if len(places) > 1 else ():
                frame = " ".join(BLANK if i == at else part.lemma for i, part in enumerate(parts))
                frames.setdefault((frame, parts[at].upos), set()).add(own)
        return [
            Family(frame, len(members), tuple(sorted(forms[each] for each in members)))
            for (frame, _), members in frames.items()
            if len(members) > 1
        ]


def _pair_count(view: LanguageView, entry: Entry) -> int | None:
    shape = shape_of(entry)
    if not (view.corpora.counted and shape.plain):
        return None
    return view.corpora.pairs[shape.relation].count(*shape.units(entry))
