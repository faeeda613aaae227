"""Passages as numbers: several views, each a matrix whose rows are about one unit long."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from phraseo.arrays import Array, Strings, unit
from phraseo.errors import InputError
from phraseo.interface import command, option
from phraseo.progress import track
from phraseo.usage.background import Background
from phraseo.usage.cohesion import Bags, TextSpace
from phraseo.usage.cues import Cues, class_cues, context_cues, form_cues, near_cues, wording_cues
from phraseo.usage.forms import form_of, typicality
from phraseo.usage.uses import Use, UseText, read_passage

Matrix: TypeAlias = csr_array | Array
Learned = dict[str, Array]
"""A classifier's arrays, by name."""
TOPICAL = ("context", "near", "classes")
"""The views in which a rarer cue says more."""
TOPIC_WEIGHT = 0.6
PROBE = read_passage(Use("", "hold water", "Does it hold water?"), str.lower)


@dataclass(frozen=True)
class Views:
    matrices: dict[str, Matrix]
    signals: Array
    """Columns that need no learning: cohesion, and whether the corpora find the form canonical."""
    typicality: Array
    """How many of the expression's other uses here have this one's pattern, and its wording."""


def observe(
    passages: Sequence[UseText], background: Background, learned: Learned, *, learn: bool = False
) -> Views:
    """Take the views. To `learn` is first to put their vocabularies and scales in `learned`."""
    if learn:
        made = TextSpace.of(passages)
        learned |= made.words.arrays("texts") | {"vectors": made.vectors, "rarity": made.rarity}
    texts = TextSpace(Strings.stored(learned, "texts"), learned["vectors"], learned["rarity"])
    bags = Bags(passages, texts)
    readers = {
        "form": form_cues,
        "context": context_cues,
        "near": near_cues,
        "wording": wording_cues,
    }
    if background.classes:
        classes = background.classes(bags.lemmas)
        readers["classes"] = lambda passage: class_cues(passage, classes)
    matrices: dict[str, Matrix] = {
        name: _sparse(name, [read(passage) for passage in passages], learned, learn)
        for name, read in track(readers.items(), "Reading the uses")
    }
    forms = [form_of(passage, background.language) for passage in passages]
    canonical = [background.canonical.get(passage.expression) for passage in passages]
    departs = [(-1) ** (f in c) if c else 0 for f, c in zip(forms, canonical, strict=True)]
    signals = [np.array(departs)]
    for name, vectors in (("topic", texts), ("space", background.vectors)):
        if vectors:
            topics, cohesion = bags.read(vectors)
            matrices[name] = TOPIC_WEIGHT * _standard(name, topics, learned, learn)
            signals.append(cohesion)
    if background.encode:
        _check_encoder(background.encode([PROBE]).ravel(), learned)
        parts = _standard("encoder", background.encode(passages), learned, learn)
        matrices["encoder"], matrices["encoded context"] = inside, around = parts.swapaxes(0, 1)
        signals.append((unit(inside) * unit(around)).sum(1))
    expressions = [passage.expression for passage in passages]
    alike = [typicality(expressions, forms), typicality(expressions, [p.stretch for p in passages])]
    return Views(matrices, np.column_stack(signals), np.log(np.column_stack(alike)))


def _check_encoder(probe: Array, learned: Learned) -> None:
    trained = learned.setdefault("encoder.probe", probe)
    if probe.shape != trained.shape or np.linalg.norm(probe - trained) > np.linalg.norm(probe) / 10:
        raise InputError(
            "This is not the encoder that the classifier was trained with. Name that one with "
            f"{option('encoder')} in {command('classify')}, or use {command('train')} again."
        )


def _sparse(name: str, rows: list[Cues], learned: Learned, learn: bool) -> csr_array:
    if learn:
        counts = Counter(cue for row in rows for cue in row)
        kept = ["", *sorted(cue for cue, count in counts.items() if count > 1)]
        frequency = np.array([counts[cue] or 1 for cue in kept])
        weights = np.log(1 + len(rows) / frequency) if name in TOPICAL else np.ones(len(kept))
        learned |= Strings.of(kept).arrays(name) | {f"{name}.scale": weights.astype(np.float32)}
    numbers = {cue: number for number, cue in enumerate(Strings.stored(learned, name).tolist())}
    known = [{numbers[cue]: value for cue, value in row.items() if cue in numbers} for row in rows]
    return _unit_rows(known, learned[f"{name}.scale"])


def _unit_rows(rows: Sequence[Mapping[int, float]], scale: Array) -> csr_array:
    sizes = [len(row) for row in rows]
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    values = np.fromiter((value for row in rows for value in row.values()), np.float32)
    values *= scale[columns]
    owners = np.arange(len(rows)).repeat(sizes)
    values /= np.sqrt(np.bincount(owners, values**2))[owners]
    return csr_array((values, columns, np.cumsum([0, *sizes])), (len(rows), len(scale)))


def _standard(name: str, values: Array, learned: Learned, learn: bool) -> Array:
    if learn:
        learned[f"{name}.mean"] = values.mean(axis=0)
        learned[f"{name}.scale"] = 1 / (values.std(axis=0) + 0.01) / values.shape[-1] ** 0.5
    values -= learned[f"{name}.mean"]
    values *= learned[f"{name}.scale"]
    return values
