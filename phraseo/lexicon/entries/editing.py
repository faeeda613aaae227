"""Authoring: adding, editing, removing, merging and splitting entries."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Unpack, cast
from uuid import uuid4

from phraseo.errors import ConflictError, InputError, NotFoundError, one_of
from phraseo.interface import option
from phraseo.lexicon.entries.labels import Labels
from phraseo.lexicon.entries.links import EntryLinks
from phraseo.lexicon.entries.lookup import Lookup, form_of
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.entries.usage_labels import UsageLabels
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.changes import Changes
from phraseo.lexicon.storage.folder import language_code
from phraseo.lexicon.storage.listeners import LineFinder
from phraseo.model.amending import (
    FLATTENED,
    Amendment,
    Details,
    enriched,
    numbered,
    pruned,
    reshaped,
    with_corrections,
    with_tree,
)
from phraseo.model.arranging import arranged, merged_away
from phraseo.model.differences import differences
from phraseo.model.entry import Entry, Example, Expression, Link, Sense
from phraseo.model.forms import identity, tree_text
from phraseo.model.merged_records import merged_records
from phraseo.model.notation import link_target, parse_link
from phraseo.model.record import Record
from phraseo.model.shapes import has_verb_root, is_verbal
from phraseo.model.statements import decided
from phraseo.model.text import counted, key
from phraseo.model.validation import checked, typed_form
from phraseo.model.wordnet import ILI
from phraseo.progress import track
from phraseo.schema.database import Database

AUTO, CORPUS = "auto", "corpus"
"""In place of a tree: analyse the form again, or take the tree that the corpus has for it."""
_SYNSET = re.compile(r"(?=.*\d)\S+")


@dataclass(eq=False)
class Editor:
    _database: Database
    _resources: Resources
    _changes: Changes
    _store: EntryStore
    _lookup: Lookup
    _links: EntryLinks
    _labels: Labels
    _usage_labels: UsageLabels
    _lines: LineFinder

    def add(
        self,
        form: Expression,
        language: str | None = None,
        *,
        verbal: bool | None = None,
        **details: Unpack[Details],
    ) -> Entry:
        """Make an entry from a typed or an analysed form. It may be flat.

        The details are as on the command line: `definition`, `definition_language`, `frame`,
        `category`, `status`, `usage`, `origin`, `note` and `tree`, and the lists `labels`,
        `translations`, `synsets`, `examples`, `constraints`, `links`, `alternative_labels` and
        `comments`.
        """
        if isinstance(form, str):
            form = self._lookup.analyse(typed_form(form), language, verbal=verbal)
            (form,) = self._resources.of(form.language).forms.attested([form])
        return self.save(self._amended(form, cast(Amendment, details)))

    def doubts(self, expression: Expression, language: str | None = None) -> list[str]:
        """What to check in an analysis, in whole sentences: unknown words and weak guesses."""
        entry = (
            self._lookup.analyse(expression, language)
            if isinstance(expression, str)
            else expression
        )
        return self._resources.of(entry.language).forms.doubts(entry)

    def edit(
        self,
        expression: Expression,
        language: str | None = None,
        *,
        revision: int | None = None,
        **changes: Unpack[Amendment],
    ) -> Entry:
        """Change an entry. With `revision`, refuse if someone has changed it since then.

        The changes are the details of `add`; `form`, `offer` and the list `lines`; `sense`, with
        `position`, `apart` or the list `merge_senses`; and `example`, with `text`, `cut`,
        `citation`, `translations`, `position` or `to_sense`. For `senses` and each list of `add`,
        a list such as `drop_senses` removes items.
        """
        with self._database.writing():
            entry = self._lookup.entry(expression, language, exact=True)
            if revision is not None:
                _check_revision(replace(entry, revision=revision), Record(entry))
            return self.edit_all([entry], **changes)[0]

    def edit_all(
        self,
        expressions: Iterable[Expression],
        language: str | None = None,
        **changes: Unpack[Amendment],
    ) -> list[Entry]:
        """Make the same change to many entries, as one change in the history."""
        ids = list(
            dict.fromkeys(self._lookup.entry(each, language, exact=True).id for each in expressions)
        )
        if len(ids) > 1 and ("form" in changes or changes.get("tree", AUTO) not in (AUTO, CORPUS)):
            raise InputError("A form or a tree can be given to only one entry at a time.")
        what = f"{len(ids):,} entries" if len(ids) != 1 else self._store.forms(ids)[ids[0]]
        with self._changes.change(f"edit {what}"):
            if "offer" in changes:
                self._decide(ids, one_of(changes["offer"], ("accept", "decline"), "answer"))
            found = list(self._store.entries(ids))
            self.save_all([self._amended(entry, changes) for entry in track(found, "Editing")])
            for entry in found:
                if gone := merged_away(entry, changes):
                    heirs = {sense.id: entry.senses[changes["sense"] - 1].id for sense in gone}
                    self._links.follow_senses(entry.id, entry.id, heirs)
                    self._labels.follow_senses(self._changes.number(), entry.id, heirs)
            return list(self._store.entries(ids))

    @contextmanager
    def unchanged(self, revisions: Mapping[str, int]) -> Iterator[None]:
        """Keep other writers out, once the entries with these ids prove to have these revisions."""
        with self._database.writing():
            stored = self._store.records(revisions)
            for own, revision in revisions.items():
                if own not in stored:
                    raise ConflictError("The entry has been removed. Nothing was saved.")
                _check_revision(replace(stored[own].entry, revision=revision), stored[own])
            yield

    def former_sense(self, expression: Expression, sense_id: str) -> tuple[int, Sense] | None:
        """The number and the content that a sense had when the entry last had it."""
        former = self._last_with(self._lookup.entry(expression, exact=True), sense_id)
        number = former and former.sense_number(sense_id)
        return (number, former.senses[number - 1]) if former and number else None

    def restore_sense(self, expression: Expression, sense_id: str) -> Entry:
        """Bring back a sense that was removed, with its links, in the place that it had."""
        with self._database.writing():
            entry = self._lookup.entry(expression, exact=True)
            if not (former := self._last_with(entry, sense_id)):
                raise NotFoundError(f"'{entry.form}' has never had that sense.")
            if entry.sense_number(sense_id):
                return entry
            at, senses = (former.sense_number(sense_id) or 1) - 1, [*entry.senses]
            senses.insert(at, reshaped(former, entry, strict=False).senses[at])
            links = [link for link in former.links if link.sense == sense_id]
            living = self._store.forms(link.target for link in links)
            links = [*entry.links, *(link for link in links if link.target in living)]
            return self.save(replace(entry, senses=(*senses,), links=(*links,)))

    def _last_with(self, entry: Entry, sense_id: str) -> Entry | None:
        history = reversed(self._store.history([entry.id])[entry.id])
        states = (Record.read(each.document, 0).entry for each in history if each.document)
        return next((each for each in states if each.sense_number(sense_id)), None)

    def offers(self, expression: Expression, language: str | None = None) -> list[str]:
        """What sources would change in an approved entry. `edit` accepts or declines it."""
        entry = self._lookup.entry(expression, language)
        if not entry.offers:
            return []
        labelled = self._labels.senses_in_use([entry.id]).get(entry.id, ())
        accepted = decided(self._store.records([entry.id])[entry.id], True, labelled).entry
        forms = self._store.forms(link.target for link in (*entry.links, *accepted.links))
        return differences(entry, accepted, lambda own: forms.get(own, "a removed entry"))

    def save(self, entry: Entry) -> Entry:
        """Store a new entry, or a changed copy of one. Its revision must be the current one."""
        with self._changes.change(f"{'edit' if entry.revision else 'add'} {entry.form}"):
            return self.save_all([entry])[0]

    def save_all(self, changed: Iterable[Entry]) -> list[Entry]:
        """`save` for many entries, as one change."""
        tidy = [checked(_with_ids(entry)) for entry in changed]
        with self._changes.change(f"edit {counted(len(tidy), 'entry', 'entries')}"):
            stored = self._store.records(entry.id for entry in tidy)
            records: dict[str, Record] = {}
            named: dict[tuple[str, str], list[Entry]] = {}
            for entry in tidy:
                old = stored.get(entry.id)
                _check_revision(entry, old)
                if old is None or _name(old.entry) != _name(entry):
                    self._store.refuse_duplicate(entry, *named.get(_name(entry), ()))
                    named[_name(entry)] = [entry]
                if old is None or old.entry != entry:
                    records[entry.id] = old.edited_to(entry) if old else Record(entry, edited=True)
            targets = {link.target for entry in tidy for link in entry.links}
            if missing := targets.difference(records, self._store.forms(targets)):
                raise NotFoundError(f"There is no entry with the id '{min(missing)}' to link to.")
            self._store.write(records)
            return list(self._store.entries(entry.id for entry in tidy))

    def remove(self, expression: Expression, language: str | None = None) -> Entry:
        """Remove an entry and the links to it. No import brings it back; `undo` and `add` do."""
        with self._database.writing():
            entry = self._lookup.entry(expression, language, exact=True)
            with self._changes.change(f"remove {entry.form}"):
                self._store.write({entry.id: self._store.records([entry.id])[entry.id].retiring()})
                self._links.repair(self._links.linking_to([entry.id]))
        return entry

    def merge(
        self,
        kept: Expression,
        other: Expression,
        language: str | None = None,
        *,
        dry_run: bool = False,
    ) -> Entry:
        """Move everything of `other` into `kept`. The id of `other` then leads to `kept`.

        A `dry_run` gives the merged entry, and stores nothing.
        """
        with self._database.reading() if dry_run else self._database.writing():
            ids = [
                self._lookup.entry(expression, language, exact=True).id
                for expression in (kept, other)
            ]
            if ids[0] == ids[1]:
                raise InputError(f"'{form_of(kept)}' and '{form_of(other)}' are one entry already.")
            into, merged = map(self._store.records(ids).__getitem__, ids)
            if into.entry.language != merged.entry.language:
                raise InputError("Entries of two languages cannot be merged. Link them instead.")
            if dry_run:
                return merged_records(into, merged).entry
            with self._changes.change(f"merge {merged.entry.form} into {into.entry.form}"):
                self._store.write(
                    {ids[0]: merged_records(into, merged), ids[1]: merged.retiring(ids[0])}
                )
                self._links.repair(self._links.linking_to(ids[1:]))
                self._labels.follow(self._changes.number(), ids[1], ids[0], None)
            return self._lookup.entry(ids[0])

    def split(
        self, expression: Expression, form: str, senses: Sequence[int], language: str | None = None
    ) -> tuple[Entry, Entry]:
        """Move senses, counted from 1, to the entry `form`, which is made if need be.

        Returns the old entry, which keeps its id, and the other.
        """
        with self._database.writing():
            old = self._lookup.entry(expression, language, exact=True)
            moving = [numbered(old.senses, number, "sense", old) for number in sorted(set(senses))]
            if not moving:
                raise InputError("Name the senses to move, by their numbers.")
            shape = self._lookup.analyse(typed_form(form), old.language)
            other = next(iter(self._store.namesakes(shape)), shape)
            if other.id == old.id:
                raise InputError(f"'{form}' is the same entry. Tell the two apart, as by a slot.")
            moved = reshaped(replace(old, senses=tuple(moving), constraints=()), other).senses
            staying = tuple(sense for sense in old.senses if sense not in moving)
            ids = [each.id for each in moved]
            leaving = [k for k in old.links if k.sense in ids and k.target != other.id]
            kept = tuple(link for link in old.links if link not in leaving)
            other = replace(other, senses=(*other.senses, *moved), links=(*other.links, *leaving))
            with self._changes.change(f"split {other.form} from {old.form}"):
                old, other = self.save_all([replace(old, senses=staying, links=kept), other])
                self._labels.follow(self._changes.number(), old.id, other.id, ids)
                self._links.follow_senses(old.id, other.id, {own: own for own in ids})
            return old, self._lookup.entry(other.id)

    def _decide(self, ids: list[str], answer: str) -> None:
        waiting = {i: record for i, record in self._store.records(ids).items() if record.offered}
        if ids and not waiting:
            raise NotFoundError(
                "No source offers a change there. The search has:offer lists offers."
            )
        labelled = self._labels.senses_in_use(waiting)
        self._store.write(
            {
                i: decided(each, answer == "accept", labelled.get(i, ()))
                for i, each in waiting.items()
            }
        )
        self._links.repair(waiting)

    def _amended(self, entry: Entry, changes: Amendment) -> Entry:
        if unknown := changes.keys() - Amendment.__optional_keys__:
            raise TypeError(f"An entry has no '{min(unknown)}' to change.")
        for name, value in changes.items():
            if isinstance(value, str) and name.endswith("s") and name != "status":
                raise TypeError(f"'{name}' takes a list.")
        entry = pruned(entry, changes)
        if "form" in changes:
            entry = self.reworded(entry, changes["form"], own_tree="tree" in changes)
        if changes.get("tree") in (AUTO, CORPUS):
            entry = self._analysed_again(entry, changes["tree"] == CORPUS)
        elif "tree" in changes:
            entry = with_tree(entry, changes["tree"])
        if "lines" in changes:
            lines = (self._lines.line_named(entry, name) for name in changes["lines"])
            kept = (Example(line.text, f"{line.corpus} {line.sentence_id}") for line in lines)
            changes = changes | {"examples": [*changes.get("examples", ()), *kept]}
        changed = arranged(self._linked(entry, changes), changes, self._changes.user)
        self._check_synsets(entry, changed)
        return self._usage_labels.spelled(changed, entry.labels)

    def _check_synsets(self, old: Entry, new: Entry) -> None:
        """A new synset is one of the wordnets', or with no wordnet at least looks like an id."""
        before, after = ({name for s in e.senses for name in s.synsets} for e in (old, new))
        for name in sorted(filter(None, map(str.strip, after - before))):
            wordnets = self._resources.wordnets
            known = (
                wordnets.index.ids.find(name) >= 0 if wordnets.sources else _SYNSET.fullmatch(name)
            )
            if not (known or ILI.fullmatch(name)):
                raise InputError(
                    f"'{name}' is not the id of a synset in this lexicon's wordnets. Give the id "
                    "of one of a word's senses, or an interlingual id such as i35545."
                )

    def _linked(self, entry: Entry, changes: Amendment) -> Entry:
        """With `sense`, the links are those that leave from that sense."""
        own = (
            numbered(entry.senses, changes["sense"], "sense", entry).id
            if "sense" in changes
            else ""
        )
        links = list(entry.links)
        for text in changes.get("drop_links", ()):
            named = self.aimed(parse_link(text if "=" in text else f"see={text}"), entry.language)
            unwanted = [
                link
                for link in links
                if link.target == named.target
                and ("=" not in text or link.kind == named.kind)
                and named.target_sense in ("", link.target_sense)
                and own in ("", link.sense)
            ]
            if not unwanted:
                raise NotFoundError(f"'{entry.form}' has no link '{text}'{' there' * bool(own)}.")
            exact = [k for k in unwanted if (k.sense, k.target_sense) == (own, named.target_sense)]
            links = [link for link in links if link not in (exact or unwanted)]
        for text in changes.get("links", ()):
            new = replace(self.aimed(parse_link(text), entry.language), sense=own)
            target = self._lookup.entry(new.target)
            if new.target_sense and not target.sense_number(new.target_sense):
                raise NotFoundError(f"'{target.form}' has no sense '{new.target_sense}'.")
            links = [*(link for link in links if _ends(link) != _ends(new)), new]
        return replace(entry, links=tuple(links))

    def reworded(self, entry: Entry, form: str, own_tree: bool = False) -> Entry:
        """With a new form and its analysis. What the old form implied, such as *not*, goes.

        A corrected tree is carried over, unless the editor gives the new form its `own_tree`.
        """
        if key(form) == key(entry.form):
            return replace(entry, form=form)
        verbal = has_verb_root(entry) or None
        forms = self._resources.of(entry.language).forms
        old, new = forms.analyse_all([entry.form, typed_form(form)], verbal)
        guessed = entry.components == old.components or (
            entry.root is None and entry.flat_reason != FLATTENED
        )
        if not (own_tree or guessed):
            if (carried := with_corrections(entry, old, new)) is None:
                raise InputError(
                    f"The tree of '{entry.form}' was corrected, and does not fit '{form}'. Give "
                    f"the new tree with {option('tree')}. The automatic one is: {tree_text(new)}"
                )
            new = carried
        stated = tuple(each for each in entry.constraints if each not in old.constraints)
        category = None if entry.category == old.category else entry.category
        return enriched(reshaped(replace(entry, constraints=stated, category=category), new), new)

    def _analysed_again(self, entry: Entry, as_corpus: bool) -> Entry:
        forms, verbal = self._resources.of(entry.language).forms, is_verbal(entry) or None
        shape = entry if as_corpus else forms.analyse(entry.form, verbal)
        (new,) = forms.attested([shape], always=as_corpus)
        guessed = entry.category in (None, "VID", "VPC.full", "IAV") and new.category
        return replace(reshaped(entry, new), category=new.category if guessed else entry.category)

    def aimed(self, link: Link, language: str) -> Link:
        """A typed link, with the ids of its target and of the sense that it names by number."""
        code, expression = link_target(link.target, language)
        try:
            target = self._lookup.entry(expression, code, exact=True)
        except NotFoundError as error:
            if link.kind != "translation":
                raise
            free = f"A translation needs no entry if you give it with {option('translation')}."
            raise NotFoundError(f"{error} {free}") from None
        sense = link.target_sense
        if re.fullmatch("[0-9]{1,6}", sense):
            sense = numbered(target.senses, int(sense), "sense", target).id
        return replace(link, target=target.id, target_sense=sense)


def _ends(link: Link) -> tuple[str, ...]:
    return link.kind, link.sense, link.target, link.target_sense


def _name(entry: Entry) -> tuple[str, str]:
    return entry.language, identity(entry)


def _with_ids(entry: Entry) -> Entry:
    senses = tuple(each if each.id else replace(each, id=str(uuid4())) for each in entry.senses)
    language = language_code(entry.language)
    return replace(entry, id=entry.id or str(uuid4()), senses=senses, language=language)


def _check_revision(entry: Entry, stored: Record | None) -> None:
    if (stored is None and entry.revision) or (stored and stored.retired):
        raise ConflictError(f"'{entry.form}' has been removed or merged. Nothing was saved.")
    if stored and stored.entry.revision != entry.revision:
        raise ConflictError(
            f"'{stored.entry.form}' has changed since it was read (revision {entry.revision}, now "
            f"{stored.entry.revision}). Nothing was saved: read it again, and repeat the edit."
        )
