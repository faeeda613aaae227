"""Labels in and out: stand-off tables and .cupt."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from dataclasses import replace as changed
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from phraseo.errors import InputError, NotFoundError, one_of
from phraseo.exporters.rows import as_row, write_separated
from phraseo.files import PathLike, Paths, gather, refuse_other_ending, replacing, suffix
from phraseo.lexicon.entries.editing import Editor
from phraseo.lexicon.entries.labels import SAID, Labels, row_of
from phraseo.lexicon.entries.lookup import Lookup
from phraseo.lexicon.entries.store import EntryStore
from phraseo.lexicon.resources.corpus_imports import source_name
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.changes import Changes, now
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import Sources
from phraseo.lexicon.uses.annotation import Annotation
from phraseo.model.annotation import (
    Judgement,
    NamedSense,
    anchor_of,
    annotator_key,
    digest_of,
    line_name,
    same_use,
    words_of,
)
from phraseo.model.entry import Entry, Expression
from phraseo.model.language import language as language_file
from phraseo.model.lines import IDIOMATIC
from phraseo.model.source import ImportReport
from phraseo.model.validation import typed_form
from phraseo.progress import track
from phraseo.schema.database import Database

if TYPE_CHECKING:
    from phraseo.exporters.annotations import LabelledSentence

FORMATS = ("tsv", "csv", "cupt")
KNOWN = "labels that are in the lexicon already"
Incoming = tuple[Entry, Judgement]


@dataclass(eq=False)
class LabelFiles:
    _folder: Folder
    _database: Database
    _sources: Sources
    _resources: Resources
    _changes: Changes
    _store: EntryStore
    _lookup: Lookup
    _labels: Labels
    _editor: Editor
    _annotation: Annotation

    def export_annotations(
        self,
        path: PathLike,
        expression: Expression | None = None,
        *,
        format: str | None = None,
        language: str | None = None,
    ) -> int:
        """Write the standing labels as `tsv`, `csv` or `cupt`, by default as the name ends."""
        format = one_of(format or Path(path).suffix[1:] or "tsv", FORMATS, "format")
        refuse_other_ending(path, format)
        with self._database.reading():
            judgements = self._annotation.judgements(expression, language)
            entries = {e.id: e for e in self._store.entries({j.entry_id for j in judgements})}
        with replacing(path) as stream:
            if format == "cupt":
                from phraseo.exporters.annotations import cupt

                stream.writelines(cupt(self._labelled_sentences(judgements, entries)))
            else:
                table = io.StringIO()
                columns = [column.name for column in (*fields(Judgement), *fields(NamedSense))]
                rows = (_label_row(each, entries[each.entry_id]) for each in judgements)
                separator = "," if format == "csv" else "\t"
                write_separated(rows, columns, separator, table)
                stream.write(table.getvalue().encode())
        return len(judgements)

    def import_annotations(
        self,
        *paths: Paths,
        annotator: str | None = None,
        replace: bool = False,
        language: str | None = None,
        encoding: str | None = None,
        skip_bad: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Add the labels of stand-off tables and .cupt files, and the entries that they need.

        `annotator` is for labels that name none. Where someone has another label on a use
        already, it stays and is reported, unless `replace`.
        """
        from phraseo.importers.annotations import TABLES

        files, code = gather(paths, (*TABLES, ".cupt")), self._folder.code(language)
        read: Counter[str] = Counter()
        skipped: Counter[str] = Counter()
        incoming = [
            each
            for file in files
            for each in self._read_labels(
                file, annotator or self._changes.user, code, encoding, skip_bad, skipped
            )
        ]
        if not (incoming or skipped):
            raise InputError.at(files[0], None, "there is no label in it.")
        report = ImportReport(source_name(paths), "annotations")
        summary = f"import the labels of {report.name}"
        with self._database.reading() if dry_run else self._changes.change(summary):
            saved = cache((lambda new: changed(new, id=new.form)) if dry_run else self._editor.save)
            current, names = cache(self._labels.current), self._labels.annotators()
            for entry, judgement in track(incoming, "Storing labels", len(incoming)):
                entry = entry if entry.id else saved(entry)
                labels = current(entry.id)
                name = names.setdefault(annotator_key(judgement.annotator), judgement.annotator)
                row = labels.aligned(row_of(judgement, entry) | {"annotator": name})
                old = labels.at(row)
                if old and all(old[part] == row[part] for part in SAID):
                    skipped[KNOWN] += 1
                elif old and not replace:
                    report.conflicts.append(
                        f"{entry.form}, {old['sentence_id'] or old['line']}: {old['annotator']}'s "
                        f"label ({old['label'] or 'withdrawn'}), sense or note differs here."
                    )
                else:
                    if not dry_run:
                        self._labels.add(row, old)
                    labels.put(row)
                    read["labels"] += 1
        report.read = dict(read) | {"new entries": saved.cache_info().currsize}
        report.skipped = dict(skipped)
        report.unchanged = skipped[KNOWN] == len(incoming) > 0
        return report

    def _read_labels(
        self,
        file: Path,
        annotator: str,
        code: str,
        encoding: str | None,
        skip_bad: bool,
        skipped: Counter[str],
    ) -> Iterator[Incoming]:
        from phraseo.importers import annotations as reader
        from phraseo.importers.entry_lists import located
        from phraseo.importers.times import day_orders

        is_cupt = suffix(file) == ".cupt"
        entry_for, entry_with = cache(self._entry_labelled), cache(self._entry_of_lemmas)
        commented: dict[int, list[str]] = defaultdict(list)
        rows = [*(reader.comment_rows if is_cupt else reader.table_rows)(file, encoding)]
        orders = day_orders(row["when"] for row in rows)
        for row in track(rows, f"Reading {file.name}"):
            with located(row):
                given = reader.read_judgement(row, annotator, orders)
                entry = entry_for(given.entry_id, given.expression, given.language or code)
                if not given.line:
                    match = self._annotation.line_named(entry, given.sentence_id)
                    given = changed(given, line=match.line, text=match.text)
                if given.sense:
                    named = NamedSense(row["sense_key"], row["definition"])
                    given = changed(given, sense=_sense_meant(given, named, entry))
                    if not given.sense:
                        skipped["sense numbers that the entry lacks (their labels are kept)"] += 1
            commented[digest_of(given.line)].append(given.line)
            yield entry, given
        for marking in (
            reader.markings(file, language_file(code), encoding, skip_bad, skipped)
            if is_cupt
            else ()
        ):
            # An export leaves out repeated sentences, so its own anchors are not the corpus's.
            words, known = words_of(marking.line), commented[digest_of(marking.line)]
            if any(same_use(line_name(anchor_of(line), words), [line]) for line in known):
                continue
            if marked := entry_with(marking.lemmas, code):
                given = Judgement(marked.form, marking.line, annotator, "non-literal", when=now())
                yield marked, changed(given, sentence_id=marking.sentence_id, text=marking.text)
            else:
                skipped["marked expressions that are not exactly one entry"] += 1

    def _entry_labelled(self, entry_id: str, expression: str, language: str) -> Entry:
        """The entry that a row means, or else the analysis of its expression."""
        if known := next(self._store.entries([entry_id]), None):
            return known
        if self._lookup.lookup(typed_form(expression), language):
            return self._lookup.entry(expression, language, exact=True)
        return self._lookup.analyse(expression, language)

    def _entry_of_lemmas(self, lemmas: frozenset[str], language: str) -> Entry | None:
        """The one entry with these words. PARSEME leaves out articles that can vary."""
        fits = [
            entry
            for entry in self._store.entries(self._store.ids_with(lemmas, language))
            if all(
                part.slot
                or part.optional
                or part.upos == "DET"
                or lemmas.intersection((part.lemma, *part.alternatives))
                for part in entry.components
            )
        ]
        return fits[0] if len(fits) == 1 else None

    def _labelled_sentences(
        self, judgements: list[Judgement], entries: dict[str, Entry]
    ) -> list["LabelledSentence"]:
        from phraseo.exporters.annotations import LabelledSentence
        from phraseo.tagging.editions import parseme_category

        labels = self._labels.of_lines(entries)
        waiting: dict[str, list[Judgement]] = defaultdict(list)
        for each in judgements:
            waiting[anchor_of(each.line)].append(each)
        digests = np.array([digest_of(anchor) for anchor in waiting], np.uint64)
        sentences = []
        for shard in self._resources.of().corpora.all_parsed(self._sources.all("corpus")):
            for number in np.flatnonzero(np.isin(shard.arrays["digest"], digests)).tolist():
                if given := waiting.pop(shard.anchor(number), None):
                    idiomatic = [
                        (line, parseme_category(entries[entry_id]))
                        for entry_id, line in dict.fromkeys((j.entry_id, j.line) for j in given)
                        if labels[entry_id][line] in IDIOMATIC
                    ]
                    rows = [_label_row(each, entries[each.entry_id]) for each in given]
                    sentences.append(LabelledSentence(shard, number, rows, idiomatic))
        if waiting:
            raise NotFoundError(
                f"Some labelled sentences ({len(waiting):,}) are in no corpus of the lexicon, and "
                ".cupt needs their words. Import their corpus, or export a table (.tsv)."
            )
        return sentences


def _label_row(judgement: Judgement, entry: Entry) -> dict[str, Any]:
    return as_row(judgement) | as_row(NamedSense.of(entry, judgement.sense))


def _sense_meant(given: Judgement, named: NamedSense, entry: Entry) -> int | None:
    """The present number of the sense that a row names, if the entry has it."""
    exported, _, sense_id = named.sense_key.partition(":")
    ids, defined = ([getattr(s, name) for s in entry.senses] for name in ("id", "definition"))
    now = ids.index(sense_id) + 1 if sense_id in ids else None
    if not now and named.definition and defined.count(named.definition) == 1:
        now = defined.index(named.definition) + 1
    if str(given.sense) == exported:
        if now or given.entry_id == entry.id:
            return now
    elif exported and given.entry_id == entry.id and str(now) != exported:
        raise InputError(
            f"the sense was changed to {given.sense}, and the senses of '{entry.form}' have other "
            "numbers since the export. Give the present number, and clear its sense_key."
        )
    return given.sense if (given.sense or 0) <= len(entry.senses) else None
