"""Importing wordnets, maps to the interlingual index, and VerbNet."""

from collections.abc import Callable
from dataclasses import replace as changed
from typing import TYPE_CHECKING

from phraseo.files import PathLike
from phraseo.lexicon.sources import Staging
from phraseo.lexicon.word_classes import WordClasses
from phraseo.lexicon.wordnets import arriving
from phraseo.model.entry import Entry
from phraseo.model.source import ImportReport
from phraseo.model.wordnet import WordnetData
from phraseo.progress import track
from phraseo.schema import wordnets as tables

if TYPE_CHECKING:
    from phraseo.importers.wordnets import Found


class WordnetImports(WordClasses):
    def import_wordnet(
        self,
        path: PathLike | None = None,
        *,
        name: str | None = None,
        language: str | None = None,
        licence: str = "",
        encoding: str | None = None,
        entries: bool = True,
        replace: bool = False,
    ) -> ImportReport:
        """Import Princeton's database files, WN-LMF, an Open Multilingual Wordnet tab file or a map
        to the interlingual index; with no path, the installed WordNet.

        Multiword verbs become entries, unless `entries` is false.
        """
        from phraseo.importers.wordnets import find_wordnet

        found = find_wordnet(path, language and self._language(language), encoding)
        return self._import_found("wordnet", found, name, licence, entries, replace)

    def _import_found(
        self,
        kind: str,
        found: "Found",
        name: str | None,
        licence: str,
        entries: bool,
        replace: bool,
    ) -> ImportReport:
        name = name or found.name
        checksum = found.checksum + ("" if entries else " without entries")

        def fill(staging: Staging) -> None:
            data = found.read()
            self._store_wordnet(data, staging)
            token = arriving.set(((staging.id, checksum),))
            try:
                self._synset_index()
                verbs = self._multiword_verbs(data) if entries else []
            finally:
                arriving.reset(token)
            if verbs:
                staging.on_publish.append(self._absorbing(verbs, name, staging.report))

        return self._import(
            kind, name, found.language, checksum, fill, licence=licence, replace=replace
        )

    def _store_wordnet(self, data: WordnetData, staging: Staging) -> None:
        loads = (
            (tables.synsets, data.synsets),
            (tables.synset_words, data.words),
            (tables.synset_relations, data.relations),
            (tables.synset_keys, data.keys),
        )
        for table, rows in track(loads, "Storing the wordnet"):
            self.database.load(table, ((staging.id, *row) for row in rows))
        phrasets = [row[0] for row in data.words if row[6]]
        counts = {
            "synsets": len(data.synsets),
            "senses": len(data.words) - len(phrasets),
            "relations": len(data.relations),
            "phrasets": len(set(phrasets)),
            "lexical gaps": sum(row[4] for row in data.synsets),
            "interlingual ids": sum("%" not in name for _, name in data.keys),
        }
        staging.version, staging.licence = data.version, data.licence
        staging.report.read.update({what: count for what, count in counts.items() if count})
        staging.report.skipped.update(+data.skipped)
        staging.report.notes += data.notes

    def _multiword_verbs(self, data: WordnetData) -> list[Entry]:
        from phraseo.importers.wordnets import multiword_senses

        verbs = []
        for language, senses in multiword_senses(data).items():
            analysed = self.analyse_all(list(senses), language, verbal=True)
            verbs += [
                changed(entry, senses=own)
                for entry, own in zip(analysed, senses.values(), strict=True)
            ]
        return verbs

    def _absorbing(self, verbs: list[Entry], name: str, report: ImportReport) -> Callable[[], None]:
        def absorb() -> None:
            report.read.update(self._absorb(verbs, name))
            if flat := [entry.form for entry in verbs if entry.flat_reason]:
                report.notes.append(
                    f"{len(flat):,} of the verbs could not be analysed and are kept as flat "
                    f"entries, such as '{flat[0]}'."
                )

        return absorb
