"""Keeping labels on their sentences when a corpus is replaced, and finding those that have none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, partial

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.lines import written
from phraseo.corpus.shard import Shard, open_corpus
from phraseo.errors import PhraseoError
from phraseo.interface import command
from phraseo.lexicon.entries.labels import Labels, Place
from phraseo.lexicon.resources.view import Resources
from phraseo.lexicon.storage.sources import Staging
from phraseo.model.annotation import Judgement, anchor_of, digest_of, line_name, words_of
from phraseo.model.source import Source
from phraseo.model.text import key, some

LEAST_LIKENESS = 0.6
"""The share of their words that two versions of a sentence have in common."""
REACH = 50
"""An unchanged sentence shows where a changed one is, if it is nearer than this."""


@dataclass(eq=False)
class LabelAnchors:
    _resources: Resources
    _labels: Labels

    def stray(self) -> list[Judgement]:
        """The labels whose sentences are in no corpus."""
        given = self._labels.standing(None)
        held = {
            code: _held(self._shards(code), (each.line for each in given))
            for code in {each.language for each in given}
        }
        return [each for each in given if anchor_of(each.line) not in held[each.language]]

    def follow_corpus(self, staging: Staging, going: Sequence[Source]) -> None:
        """Plan to move the labels of sentences that a corpus's new version has changed."""
        if staging.report.kind != "corpus":
            return
        code = going[0].language
        if not (given := self._labels.standing(None, code)):
            return
        try:
            old = _Version(self._resources.of(code).corpora.all_parsed(going))
        except PhraseoError:  # a damaged corpus can still be replaced
            return
        new = _Version(open_corpus(staging.folder, "", staging.details["shards"]))
        lines = {each.line for each in given}
        elsewhere = _held(self._shards(code, apart_from=going), lines)
        moves: dict[str, Place] = {}
        lost, before = set(), _held(old.shards, lines)
        for line in lines:
            if (anchor := anchor_of(line)) in elsewhere or anchor not in before:
                continue
            if place := _followed(line, before[anchor], old, new):
                moves |= {line: place} if place.line != line else {}
                continue
            lost.add(line)
            if repeats := len(new.having(digest_of(line))):  # its id must pass to none of them
                text, _, repeat = anchor.partition(".")
                unused = line_name(f"{text}.{repeats + int(repeat)}", words_of(line))
                moves[line] = old.place(before[anchor], words_of(line))._replace(line=unused)
        entries = {each.entry_id for each in given}
        staging.on_publish.append(partial(self._labels.reanchor, entries, moves))
        if moved := sum(each.line in moves and each.line not in lost for each in given):
            staging.report.notes.append(f"Labels that follow their changed sentences: {moved:,}.")
        if strays := [each for each in given if each.line in lost]:
            uses = dict.fromkeys(f"{each.expression} in {each.sentence_id}" for each in strays)
            staging.report.notes.append(
                f"Labels on uses that this version lacks ({len(strays):,}): {some(uses)}. They "
                f"are kept but count for nothing, and {command('check')} lists them."
            )

    def _shards(self, code: str, apart_from: Sequence[Source] = ()) -> list[Shard]:
        corpora = self._resources.of(code).corpora
        return corpora.all_parsed([source for source in corpora.all if source not in apart_from])


def _held(shards: Sequence[Shard], lines: Iterable[str]) -> dict[str, int]:
    """The anchors of the sentences that have these lines' words, with their numbers."""
    digests, found, passed = np.array([*map(digest_of, lines)], np.uint64), {}, 0
    for shard in shards:
        for at in np.flatnonzero(np.isin(shard.arrays["digest"], digests)).tolist():
            found[shard.anchor(at)] = passed + at
        passed += len(shard.starts) - 1
    return found


class _Version:
    """One version of a corpus, with its sentences numbered through."""

    def __init__(self, shards: list[Shard]) -> None:
        self.shards = shards
        self.digests = np.concatenate([shard.arrays["digest"] for shard in shards])
        self._firsts = np.cumsum([0, *(len(shard.starts) - 1 for shard in shards)])
        self._order = np.argsort(self.digests, kind="stable")
        self._sorted = self.digests[self._order]

    def having(self, digest: int) -> Array:
        find, wanted = self._sorted.searchsorted, np.uint64(digest)
        return self._order[find(wanted) : find(wanted, "right")]

    def given_id(self, number: int) -> str:
        shard, at = self._located(number)
        return shard.strings("sentence_ids")[at]

    @cached_property
    def by_id(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for shard, first in zip(self.shards, self._firsts.tolist(), strict=False):
            for number, name in enumerate(shard.strings("sentence_ids").tolist(), first):
                if name:
                    found[name].append(number)
        return found

    def digest_at(self, number: int) -> int | None:
        return int(self.digests[number]) if 0 <= number < len(self.digests) else None

    def words(self, number: int) -> list[str]:
        shard, at = self._located(number)
        return [*map(key, shard.texts("forms", np.arange(*shard.starts[at : at + 2])))]

    def place(self, number: int, words: Iterable[int]) -> Place:
        shard, at = self._located(number)
        text = written(shard, *shard.starts[at : at + 2].tolist())[0]
        return Place(line_name(shard.anchor(at), words), shard.sentence_id(at), text)

    def _located(self, number: int) -> tuple[Shard, int]:
        index = int(self._firsts.searchsorted(number, "right")) - 1
        return self.shards[index], number - int(self._firsts[index])


def _followed(line: str, number: int, old: _Version, new: _Version) -> Place | None:
    """Where a use is in the new version, if that is beyond doubt and its own words are the same."""
    digest, labelled = digest_of(line), words_of(line)
    twins, were = new.having(digest), old.having(digest)
    if len(twins) == len(were):
        return new.place(int(twins[were.searchsorted(number)]), labelled)
    words, found = old.words(number), []
    for other, signs in _successors(number, old, new).items():
        own = int(new.digests[other])
        if own != digest and len(new.having(own)) <= len(old.having(own)):
            continue  # this one was there before
        comparison = SequenceMatcher(None, words, new.words(other), autojunk=False)
        blocks = comparison.get_matching_blocks()
        kept = {a + at + 1: b + at + 1 for a, b, size in blocks for at in range(size)}
        if comparison.ratio() >= LEAST_LIKENESS:
            found.append((signs, comparison.ratio(), other, [kept.get(at, 0) for at in labelled]))
    found.sort(reverse=True)
    if not found or (found[1:] and found[0][:2] == found[1][:2]) or not all(found[0][3]):
        return None
    return new.place(*found[0][2:])


def _successors(number: int, old: _Version, new: _Version) -> dict[int, int]:
    """The sentences that may be this one, each with how many signs speak for it.

    The signs are its id, and the same place after or before a sentence that is unchanged.
    """
    signs: dict[int, int] = defaultdict(int)
    for other in new.by_id.get(old.given_id(number), ()):
        signs[other] += 2
    for step, edge in ((-1, -1), (1, len(new.digests))):
        for distance in range(1, REACH):
            if (digest := old.digest_at(number + step * distance)) is None:
                signs[edge - step * distance] += 1
                break
            if len(same := new.having(digest)) == len(old.having(digest)) == 1:
                signs[int(same[0]) - step * distance] += 1
                break
    for other in new.having(int(old.digests[number])).tolist():
        signs[other] += 0
    return {other: count for other, count in signs.items() if new.digest_at(other) is not None}
