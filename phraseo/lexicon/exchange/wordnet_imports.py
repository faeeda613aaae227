"""Importing wordnets, maps to the interlingual index, and VerbNet."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import TYPE_CHECKING, Any, Unpack

from sqlalchemy import Table

from phraseo.files import PathLike, stem
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.folder import Folder
from phraseo.lexicon.storage.sources import SourceOptions, Sources, Staging
from phraseo.model.source import ImportReport, Source
from phraseo.model.statements import Statement
from phraseo.model.validation import checked
from phraseo.model.wordnet import WordnetData
from phraseo.progress import track
from phraseo.schema import wordnets as tables
from phraseo.schema.database import Database

if TYPE_CHECKING:
    from phraseo.importers.wordnets import FoundWordnet

_NO_RELATIONS = (
    "It has no relations of its own. It borrows them from WordNet 3.0, or from a wordnet with the "
    "same interlingual ids, once you import one."
)


@dataclass(eq=False)
class WordnetImports:
    _folder: Folder
    _database: Database
    _sources: Sources
    _resources: Resources

    def import_wordnet(
        self,
        path: PathLike | None = None,
        *,
        encoding: str | None = None,
        entries: bool = True,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Import Princeton's database files, WN-LMF, an Open Multilingual Wordnet tab file or a map
        to the interlingual index; with no path, the installed WordNet.

        A path may be a name such as `nltk:wordnet2021`. Among several wordnets, as in
        `nltk:omw-1.4`, `language` chooses. Multiword verbs become entries, unless `entries` is
        false.
        """
        from phraseo.importers.nltk_data import on_disk
        from phraseo.importers.wordnets import find_wordnet

        language = options.get("language") and self._folder.code(options["language"])
        with on_disk(path) if path else nullcontext() as place:
            found = find_wordnet(place, language, encoding, self._folder.language)
        return self._import_found("wordnet", found, entries, encoding, options)

    def import_multiwordnet(
        self,
        path: PathLike | None = None,
        *,
        encoding: str | None = None,
        entries: bool = True,
        **options: Unpack[SourceOptions],
    ) -> ImportReport:
        """Import one language from MultiWordNet's SQL dumps; with no path, the installed ones."""
        from phraseo.importers.wordnets import find_multiwordnet

        found = find_multiwordnet(path, self._folder.code(options.get("language")), encoding)
        return self._import_found("multiwordnet", found, entries, encoding, options)

    def import_verbnet(self, path: PathLike, **options: Unpack[SourceOptions]) -> ImportReport:
        """Import VerbNet's classes from a folder or an archive of XML files, or `nltk:verbnet3`."""
        from phraseo.importers.bundles import fingerprint
        from phraseo.importers.nltk_data import on_disk
        from phraseo.importers.verbnet import find_verbnet, read_verbnet

        with on_disk(path) as place:
            name, files = stem(place), find_verbnet(place)

        def fill(staging: Staging) -> None:
            members = read_verbnet(files.values())
            self._database.load(tables.verb_classes, ((staging.id, *row) for row in members))
            staging.report.read.update(classes=len(files), members=len(members))

        options["language"] = options.get("language") or "en"
        new = self._sources.new("verbnet", name, fingerprint(files), options)
        return self._sources.add(new, fill)

    def _import_found(
        self,
        kind: str,
        found: "FoundWordnet",
        entries: bool,
        encoding: str | None,
        options: SourceOptions,
    ) -> ImportReport:
        options["language"] = found.language
        new = self._sources.new(
            kind, found.name, found.checksum, options, entries=entries, encoding=encoding
        )

        def fill(staging: Staging) -> None:
            data = found.read()
            self._store_wordnet(data, staging)
            arriving = new.as_source(staging.id)
            index = self._resources.of(None, arriving).wordnets.index
            staging.entries = self._multiword_verbs(data, arriving) if entries else []
            staging.report.skipped.update(+data.skipped)
            staging.report.notes += found.notes
            if data.words and not data.relations:
                own = index.find_synsets([row[0] for row in data.synsets[:1000]])
                if not len(index.links(own)[0]):
                    staging.report.notes.append(_NO_RELATIONS)

        return self._sources.add(new, fill)

    def _store_wordnet(self, data: WordnetData, staging: Staging) -> None:
        loads: tuple[tuple[Table, Iterable[tuple[Any, ...]]], ...] = (
            (tables.synsets, data.synsets),
            (tables.synset_words, data.words),
            (tables.synset_relations, data.relations),
            (tables.synset_keys, data.keys),
        )
        for table, rows in track(loads, "Storing the wordnet"):
            self._database.load(table, ((staging.id, *row) for row in rows))
        phrasets = [row[0] for row in data.words if row[6]]
        counts = {
            "synsets": len({row[0] for row in data.synsets}),
            "word senses": len(data.words) - len(phrasets),
            "relations": len(data.relations),
            "phrasets": len(set(phrasets)),
            "lexical gaps": sum(row[4] for row in data.synsets),
            "interlingual ids": sum("%" not in name for _, name in data.keys),
        }
        staging.version = staging.version or data.version
        staging.licence = staging.licence or data.licence
        staging.report.read.update({what: count for what, count in counts.items() if count})
        if data.unjoined:
            staging.report.notes.append(
                f"Synsets with no interlingual id, which join no other wordnet: {data.unjoined:,}."
            )

    def _multiword_verbs(self, data: WordnetData, arriving: Source) -> list[Statement]:
        """They are analysed with the help of the wordnet that lists them."""
        from phraseo.importers.wordnets import multiword_senses

        verbs = []
        for language, senses in multiword_senses(data).items():
            analysed = self._resources.of(language, arriving).forms.analyse_all(senses, verbal=True)
            verbs += [
                Statement(checked(changed(entry, senses=own)))
                for entry, own in zip(analysed, senses.values(), strict=True)
            ]
        return verbs
