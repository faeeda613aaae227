"""Learning from .cupt files: their sentences become a corpus, and their expressions entries."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from phraseo.arrays import save_arrays
from phraseo.corpus.counts import COUNTS_FILE, PairCounts, count_pairs
from phraseo.corpus.shard import repeats_in, save_repeats
from phraseo.errors import InputError
from phraseo.files import PathLike, Paths, checksum, existing, gather, replacing
from phraseo.interface import option
from phraseo.lexicon.resources.corpora import uncounted_scheme
from phraseo.lexicon.resources.corpus_copies import known_files
from phraseo.lexicon.resources.corpus_imports import (
    check_language,
    is_annotated,
    source_name,
)
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.sources import SourceOptions, Sources, Staging
from phraseo.model.entry import Entry
from phraseo.model.forms import identity
from phraseo.model.language import language as language_file
from phraseo.model.source import OWN_SCHEME, ImportReport, Source
from phraseo.model.statements import Statement
from phraseo.model.validation import checked

if TYPE_CHECKING:
    from phraseo.corpus.copies import StoredFile
    from phraseo.corpus.shard import Shard
    from phraseo.tagging.cupt import Markup
    from phraseo.tagging.seen import AnnotatedText

ENTRIES_FILE = "entries.json"


@dataclass(eq=False)
class AnnotatedCorpora:
    _sources: Sources
    _resources: Resources

    def sources(self, language: str) -> list[Source]:
        corpora = self._sources.all("corpus", language=language)
        return [source for source in corpora if is_annotated(source)]

    def texts(self, language: str, part: str) -> "list[AnnotatedText]":
        """`shards` are the texts to learn from, and `development` those to choose settings on."""
        from phraseo.tagging.seen import AnnotatedText

        return [
            AnnotatedText.open(self._sources.folder_of(source.id) / file)
            for source in self.sources(language)
            for file in source.details[part]
        ]

    def learned_ids(self, language: str) -> Iterator[tuple[list[str], str]]:
        """The lemmas of each annotated expression, and the id that its entry was given."""
        for source in self.sources(language):
            yield from json.loads((self._sources.folder_of(source.id) / ENTRIES_FILE).read_bytes())

    def add(
        self,
        paths: Sequence[Paths],
        dev: PathLike | None,
        code: str,
        encoding: str | None,
        skip_bad: bool,
        options: SourceOptions,
    ) -> ImportReport:
        from phraseo.tagging.seen import read_annotated

        given = {checksum([file]): file for file in gather(paths, (".cupt",))}
        name = options.get("name") or f"learned-{code}-{source_name(paths)}"
        development = gather(existing(dev), (".cupt",)) if dev else []
        learned: dict[str, str] = {}
        for source in self.sources(code):
            if source.name == name and (
                options.get("replace") or {*source.details["files"]} <= {*given}
            ):
                options["replace"] = True
            else:
                learned |= dict.fromkeys(source.details["files"], source.name)
        if any(checksum([file]) in given | learned for file in development):
            raise InputError("The development file is also learned from. Name another.")
        new = {digest: file for digest, file in given.items() if digest not in learned}
        read = partial(read_annotated, code=code, encoding=encoding, skip_bad=skip_bad)
        replaced = name if options.get("replace") else None
        copies, recounted = self._compared(new, read, code, replaced)
        new = {digest: file for digest, file in new.items() if digest not in copies}
        learned |= copies
        if not new and dev:
            same = learned[next(iter(given))]
            raise InputError(
                f"These files were learned as '{same}'. To change its development file, give that "
                f"name with {option('name')}, and add {option('replace')}."
            )
        if not new:
            return ImportReport(learned[next(iter(given))], "corpus", unchanged=True)
        counted = {
            digest
            for source in self._resources.of(code).corpora.with_lines
            if source.name != name
            for digest in source.details["files"]
        }

        def fill(staging: Staging) -> None:
            texts, held_out = (list(read(files)) for files in (new.values(), development))
            for files, own in (([*new.values()], texts), (development, held_out)):
                if files and not any(text.markup.expressions for text in own):
                    cause = "no expression is annotated. Its last column needs codes such as 1:VID."
                    raise InputError.at(files[0], None, cause)
            staging.report.notes += check_language([text.shard for text in texts], arriving)
            _store_corpus(staging, texts, countable=counted.isdisjoint(new) and not recounted)
            staging.details |= {"files": [*new], "development": _saved(staging, held_out, "dev")}
            if repeated := len(given) - len(new):
                staging.report.skipped["files that were learned already"] = repeated
            cited = _cited(texts, code, staging.report)
            staging.entries = [Statement(entry, frozenset({"category"})) for _, entry in cited]
            staging.on_publish.append(partial(_store_ids, staging, [lemmas for lemmas, _ in cited]))

        content = f"learned:{checksum(new.values())}:{checksum(development)}:{encoding}"
        arriving = self._sources.new("corpus", name, content, options)
        return self._sources.add(arriving, fill)

    def _compared(
        self,
        files: dict[str, Path],
        read: "Callable[[Iterable[Path]], Iterable[AnnotatedText]]",
        code: str,
        replaced: str | None,
    ) -> tuple[dict[str, str], bool]:
        """The files that are copies of learned ones, by checksum, with those ones' source; and
        whether a corpus counts the sentences of any other."""
        from phraseo.corpus.copies import stored_files
        from phraseo.tagging.seen import AnnotatedText

        corpora = [c for c in self._sources.all("corpus", language=code) if c.name != replaced]
        known, copies, recounted = known_files(self._sources, corpora), {}, False
        markups: dict[Shard, Markup] = {}

        def marked(file: "StoredFile") -> list[tuple[list[int], str]]:
            found, passed = [], 0
            for shard, first, last in file.runs:
                start, stop = shard.starts[[first, last]].tolist()
                markup = AnnotatedText.open(shard.path).markup if shard.path else markups[shard]
                found += [
                    ([passed + word - start for word in each.words], each.category)
                    for each in markup.expressions
                    if start <= each.words[0] < stop
                ]
                passed += stop - start
            return found

        for digest, path in files.items() if corpora or len(files) > 1 else ():
            own = {text.shard: text.markup for text in read([path])}
            markups |= own
            for file in stored_files([*own]) if own else ():
                like = known.like(file)
                for other, holder in like:
                    comparable = not holder or is_annotated(holder)
                    if comparable and (other.analysis, marked(other)) == (
                        file.analysis,
                        marked(file),
                    ):
                        copies[digest] = holder.name if holder else ""
                if digest not in copies:
                    recounted |= any(holder and holder.details["statistics"] for _, holder in like)
                    known.add(file, None)
        return copies, recounted


def _store_ids(staging: Staging, lemmas: list[list[str]]) -> None:
    with replacing(staging.folder / ENTRIES_FILE, own=True) as stream:
        stream.write(json.dumps([*zip(lemmas, staging.homes, strict=True)]).encode())


def _store_corpus(staging: Staging, texts: "list[AnnotatedText]", countable: bool) -> None:
    """As `import corpus` would, so that profiles show what the annotated text bears out."""
    shards = [text.shard for text in texts]
    counts = PairCounts.merged(map(count_pairs, shards))
    save_arrays(staging.folder / COUNTS_FILE, counts.arrays, counts.about)
    save_repeats(staging.folder, repeats_in(shards))
    dialects = sorted({shard.about["dialect"] for shard in shards})
    staging.details = {
        "shards": _saved(staging, texts, "train"),
        "statistics": countable and OWN_SCHEME not in dialects,
        "dialects": dialects,
        "parsed": all(shard.parsed for shard in shards),
    }
    staging.report.read = {
        "words": sum(shard.size for shard in shards),
        "sentences": sum(len(shard.starts) - 1 for shard in shards),
        "annotated uses": sum(len(text.markup.expressions) for text in texts),
    }
    skipped = sum((Counter(shard.about["skipped"]) for shard in shards), Counter[str]())
    staging.report.skipped = dict(skipped)
    staging.report.notes.append(f"Labels read as: {', '.join(dialects)}.")
    if OWN_SCHEME in dialects:
        staging.report.notes.append(uncounted_scheme("It"))


def _saved(staging: Staging, texts: "list[AnnotatedText]", stem: str) -> list[str]:
    names = [f"{stem}-{number:05}.shard" for number in range(len(texts))]
    for text, name in zip(texts, names, strict=True):
        text.save(staging.folder / name)
    return names


def _cited(
    texts: "list[AnnotatedText]", code: str, report: ImportReport
) -> list[tuple[list[str], Entry]]:
    """The lemmas and the entry of each annotated expression."""
    from phraseo.tagging.entries import entry_of
    from phraseo.tagging.seen import by_expression, occurrences, reflexives_in
    from phraseo.tagging.words import HashedWords

    reflexives, rules, cited = reflexives_in(texts), language_file(code), []
    found = [
        each for t in texts for each in occurrences(HashedWords(t.shard, reflexives), t.markup)
    ]
    left_out = report.read["annotated uses"] - len(found)
    for uses in by_expression(found):
        try:
            entry = checked(entry_of(uses, rules))
            identity(entry)
        except InputError:
            left_out += len(uses)
        else:
            cited.append((uses[0].lemmas, entry))
    report.skipped["uses that are too long for an entry, or have no words"] = left_out
    return cited
