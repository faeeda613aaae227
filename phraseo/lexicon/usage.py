"""Literal or idiomatic: training a classifier, and applying it to tables and to corpus lines."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phraseo.arrays import Array, load_arrays, save_arrays
from phraseo.errors import InputError, NotFoundError
from phraseo.files import PathLike, gather
from phraseo.lexicon.sources import Staging
from phraseo.lexicon.spaces import SPACE_KINDS, Spaces
from phraseo.lexicon.wordnets import KINDS as WORDNET_KINDS
from phraseo.measures.usage import UsageScore, usage_score
from phraseo.model.language import language as language_rules
from phraseo.model.source import Source
from phraseo.model.text import key
from phraseo.usage.uses import Passage, Use, read_passage

if TYPE_CHECKING:
    from phraseo.usage.background import Background
    from phraseo.usage.classifier import Verdicts

KIND = "classifier"
FILE = "classifier.arrays"
ALGORITHM = "1"
FEWEST_OF_A_CLASS = 5
CLASS_DEPTH = 12


@dataclass(frozen=True)
class Prediction:
    id: str
    label: str
    """`literal` or `idiomatic`."""
    confidence: float
    """The probability that this label is right."""
    expression: str
    basis: str
    """`seen` or `unseen` in training, or `rule` where no classifier applies."""
    note: str | None = None


@dataclass(frozen=True)
class UsageTraining:
    name: str
    sizes: dict[str, int]
    scores: list[UsageScore]
    """By cross-validation, as if each use's expression were seen, and as if it were unseen."""
    unchanged: bool


class Usage(Spaces):
    def train(
        self,
        files: PathLike | Iterable[PathLike] = (),
        *,
        encoder: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
    ) -> UsageTraining:
        """Fit the language's classifier to labelled tables, in place of any earlier one.

        With no files, it learns from the lexicon's own annotations. `encoder` is the hub name or
        the folder of a pretrained model.
        """
        code = self._language(language)
        uses = _labelled(files, encoding) if files else self._annotated_uses(code)
        literal = np.array([use.literal for use in uses], bool)
        sizes = {"literal uses": int(literal.sum()), "idiomatic uses": int((~literal).sum())}
        if min(sizes.values()) < FEWEST_OF_A_CLASS:
            raise InputError(
                f"Training needs {FEWEST_OF_A_CLASS} literal and {FEWEST_OF_A_CLASS} idiomatic "
                f"uses, and there are {literal.sum()} and {(~literal).sum()}. Name a table of "
                "labelled uses, or label more lines with 'phraseo label'."
            )
        sizes["expressions"] = len({key(use.expression) for use in uses})
        needs = {source.checksum: source.name for source in self._knowledge(code)}
        details = {"algorithm": ALGORITHM, "needs": needs, **self._encoder_place(encoder)}

        def fill(staging: Staging) -> None:
            from phraseo.usage.training import train

            background = self._background(code, uses, self._knowledge(code), encoder)
            learned, decisions = train(_passages(uses, background), literal, background)
            save_arrays(staging.folder / FILE, learned, {})
            scores = [vars(usage_score(name, literal, each)) for name, each in decisions.items()]
            staging.details = details | {"scores": scores}
            staging.report.read = sizes

        corpora = [each.checksum for each in self.sources("corpus", "counts", language=code)]
        checksum = hashlib.sha256(repr((uses, details, corpora)).encode()).hexdigest()[:32]
        report = self._import(KIND, f"{KIND}-{code}", code, checksum, fill, replace=True)
        scores = [UsageScore(**each) for each in self.source(report.name).details["scores"]]
        return UsageTraining(report.name, sizes, scores, report.unchanged)

    def classify(
        self,
        uses: PathLike | Iterable[Use],
        *,
        rule: bool = False,
        encoder: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
    ) -> list[Prediction]:
        """Call each use, or each row of a table, literal or idiomatic. Labels there are ignored.

        With `rule`, or with no classifier, the canonical-form rule and cohesion decide. `encoder`
        says where the classifier's encoder is, if it has moved.
        """
        from phraseo.importers.usages import read_uses

        if isinstance(uses, str | os.PathLike):
            uses = read_uses(uses, encoding, labelled=False)
        if not (listed := list(uses)):
            return []
        passages, verdicts = self._verdicts(listed, self._language(language), rule, encoder)
        confidences = np.where(verdicts.literal, verdicts.probability, 1 - verdicts.probability)
        return [
            Prediction(
                use.id,
                "literal" if verdicts.literal[row] else "idiomatic",
                round(float(confidences[row]), 4),
                use.expression,
                verdicts.basis[row],
                None if passages[row].marked else "its words were not found: mark them with <b>",
            )
            for row, use in enumerate(listed)
        ]

    def evaluate_usage(
        self,
        gold: PathLike,
        predictions: PathLike | None = None,
        *,
        rule: bool = False,
        encoder: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
    ) -> list[UsageScore]:
        """Score `classify`, or a table of its `predictions`, against a labelled table."""
        from phraseo.importers.usages import read_uses
        from phraseo.usage.classifier import trained_expressions

        code = self._language(language)
        uses = read_uses(gold, encoding, labelled=True)
        if predictions:
            called = _aligned(uses, predictions, encoding)
        else:
            called = self._verdicts(uses, code, rule, encoder)[1].literal
        called = called[[use.literal is not None for use in uses]]
        uses = [use for use in uses if use.literal is not None]
        literal = np.array([use.literal for use in uses], bool)
        expressions = [key(use.expression) for use in uses]
        source = None if rule else self._classifier(code)
        known = set(trained_expressions(self._learned(source))) if source else set()
        seen = np.array([expression in known for expression in expressions])
        return [
            usage_score("all", literal, called),
            usage_score("seen", literal[seen], called[seen]),
            usage_score("unseen", literal[~seen], called[~seen]),
            usage_score("mean over expressions", literal, called, expressions),
        ]

    def _verdicts(
        self, uses: Sequence[Use], language: str, rule: bool, encoder: str | None
    ) -> "tuple[list[Passage], Verdicts]":
        from phraseo.usage.classifier import by_rule, classify

        source = None if rule else self._classifier(language)
        stored = self._stored_encoder(source) if source else None
        if encoder and not stored:
            raise InputError(
                "No classifier with an encoder is in use. Run 'train --encoder' first."
            )
        if stored and not encoder and Path(stored).is_absolute() and not Path(stored).is_dir():
            raise NotFoundError(f"The encoder is no longer in {stored}. Name it with --encoder.")
        knowledge = self._needed(source) if source else self._knowledge(language)
        background = self._background(language, uses, knowledge, encoder or stored)
        passages = _passages(uses, background)
        if source:
            return passages, classify(self._learned(source), passages, background)
        return passages, by_rule(passages, background)

    def _classifier(self, language: str) -> Source | None:
        return next(iter(self.sources(KIND, language=language)), None)

    def _learned(self, classifier: Source) -> dict[str, Array]:
        return load_arrays(self._source_folder(classifier.id) / FILE)[0]

    def _knowledge(self, language: str) -> list[Source]:
        """The space and the wordnets that a new classifier draws on."""
        space = self._space_source(language)
        return [*([space] if space else []), *self.sources(*WORDNET_KINDS)]

    def _needed(self, classifier: Source) -> list[Source]:
        present = {source.checksum: source for source in self.sources()}
        if classifier.details["algorithm"] != ALGORITHM:
            raise NotFoundError(
                "Another version of Phraseo made this classifier. Run 'train' again."
            )
        for checksum, name in classifier.details["needs"].items():
            if checksum not in present:
                raise NotFoundError(
                    f"The classifier was trained with the source '{name}', which has been removed "
                    "or replaced. Run 'train' again."
                )
        return [present[checksum] for checksum in classifier.details["needs"]]

    def _encoder_place(self, encoder: str | None) -> dict[str, object]:
        """A folder is kept relative to the lexicon, which holds no absolute path."""
        if not encoder or not Path(encoder).expanduser().is_dir():
            return {"encoder": encoder}
        folder = Path(encoder).expanduser().resolve()
        try:
            return {"encoder folder": Path(os.path.relpath(folder, self.folder)).as_posix()}
        except ValueError:  # on another Windows drive, from where `classify --encoder` names it
            return {"encoder folder": folder.name}

    def _stored_encoder(self, classifier: Source) -> str | None:
        folder = classifier.details.get("encoder folder")
        return str((self.folder / folder).resolve()) if folder else classifier.details["encoder"]

    def _background(
        self, language: str, uses: Sequence[Use], knowledge: list[Source], encoder: str | None
    ) -> "Background":
        from phraseo.usage.background import Background, space_vectors
        from phraseo.usage.encoder import Encoder

        spaces = [self._stored_space(each) for each in knowledge if each.kind in SPACE_KINDS]
        classes = partial(self._hypernyms, language) if len(knowledge) > len(spaces) else None
        model = None
        if encoder:
            model = self._remember(
                "encoder", encoder, partial(Encoder, os.path.expanduser(encoder))
            )
        return Background(
            language_rules(language),
            _lemmatiser(language),
            self._canonical({key(use.expression) for use in uses}, language),
            partial(space_vectors, spaces[0]) if spaces else None,
            classes,
            model.encode if model else None,
        )

    def _hypernyms(self, language: str, lemmas: list[str]) -> Mapping[str, Sequence[str]]:
        """All that lies above each lemma's commonest sense as a noun, and as a verb."""
        index = self._synset_index()
        words = index.find_words(lemmas, language)
        above: dict[str, list[str]] = {}
        for upos in ("NOUN", "VERB"):
            owners, senses = index.senses(words, upos)
            owners, first = np.unique(owners, return_index=True)
            synsets = index.synset[senses[first]]
            for _ in range(CLASS_DEPTH):
                places, synsets = index.related(synsets, ["hypernym"])
                places, first = np.unique(places, return_index=True)
                owners, synsets = owners[places], synsets[first]
                for owner, name in zip(owners.tolist(), index.ids.take(synsets), strict=True):
                    above.setdefault(lemmas[owner], []).append(name)
        return above

    def _canonical(self, expressions, language):
        return {}

    def _annotated_uses(self, language):
        return []


def _lemmatiser(language: str) -> Callable[[str], str]:
    from phraseo.model.forms.vocabulary import _dictionary

    look_up = _dictionary(language)
    return cache(lambda form: key(look_up(form) or form))


def _passages(uses: Sequence[Use], background: "Background") -> list[Passage]:
    return [read_passage(use, background.lemma) for use in uses]


def _labelled(files: PathLike | Iterable[PathLike], encoding: str | None) -> list[Use]:
    from phraseo.importers.usages import SUFFIXES, read_uses

    tables = (read_uses(file, encoding, labelled=True) for file in gather(files, SUFFIXES))
    return [use for table in tables for use in table if use.literal is not None]


def _aligned(uses: Sequence[Use], predictions: PathLike, encoding: str | None) -> Array:
    from phraseo.importers.usages import read_predictions

    called = {id: iter(own) for id, own in read_predictions(predictions, encoding).items()}
    found = [next(called.get(use.id, iter(())), None) for use in uses]
    if None in found:
        cause = f"no row has the id '{uses[found.index(None)].id}'. Classify the same table again."
        raise InputError.at(predictions, None, cause)
    return np.array(found, bool)
