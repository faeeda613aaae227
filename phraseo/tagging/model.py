"""What is learned from annotation, as arrays and JSON, and its verdicts on candidates."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from phraseo.arrays import Array
from phraseo.corpus.batch import Batch
from phraseo.tagging.classifier import CandidateClassifier, is_seen
from phraseo.tagging.features import Features
from phraseo.tagging.forest import Forest
from phraseo.tagging.knowledge import Table
from phraseo.tagging.seen import Seen
from phraseo.tagging.shapes import TreeShape

_TABLES = ("classes", "variants", "counts", "usual_categories")


@dataclass(frozen=True)
class Settings:
    threshold: float = 0.5
    judges_seen: bool = False
    """Whether enough expressions recur in the annotation for the classifier to judge such ones."""
    judges_listed: bool = False
    """Likewise for the entries of wordnets and dictionaries."""
    chosen_on: str = ""
    f: float | None = None
    """The MWE-based F that the threshold gave there."""


@dataclass(frozen=True)
class Model:
    seen: list[Seen]
    reflexives: list[str]
    shapes: list[TreeShape]
    categories: list[str]
    classes: Table
    variants: Table
    counts: Table
    usual_categories: Table
    classifier: CandidateClassifier | None = None
    settings: Settings = Settings()

    @cached_property
    def batch(self) -> Batch:
        return Batch([each.template(self.reflexives) for each in self.seen])

    def judge(self, features: Features, words: Array) -> Array:
        """Each candidate's probability. With too little annotation, a seen expression whose words
        hang together has the share of such uses that were annotated."""
        counts = self.counts[features.counted]
        found = np.zeros(len(words))
        if self.classifier:
            found = self.classifier.probabilities(features, counts, words)
        if not self.settings.judges_seen:
            alike = counts[:, 1].sum(axis=1, keepdims=True) > 0
            annotated, others = np.where(alike, counts[:, 1], counts[:, 0]).T
            share = features.joined * (annotated + 0.5) / (annotated + others + 1)
            found = np.where(is_seen(counts), share, found)
        return found

    def categories_of(self, features: Features) -> list[str]:
        known = self.usual_categories[features.category_keys]
        first = known[np.arange(len(known)), (known > 0).argmax(axis=1)]
        return [self.categories[max(number - 1, 0)] for number in first.tolist()]

    def stored(self) -> tuple[dict[str, Array], dict[str, Any]]:
        parts: dict[str, Table | Forest] = {name: getattr(self, name) for name in _TABLES}
        arrays = {}
        if self.classifier:
            parts |= {"marks": self.classifier.mark_weights, "forest": self.classifier.forest}
            arrays["weights"] = self.classifier.weights
        for name, part in parts.items():
            arrays |= {f"{name}.{each.name}": getattr(part, each.name) for each in fields(part)}
        about = {"seen": [*map(asdict, self.seen)], "settings": asdict(self.settings)}
        listed = {name: getattr(self, name) for name in ("reflexives", "shapes", "categories")}
        return arrays, about | listed

    @classmethod
    def read(cls, arrays: Mapping[str, Array], about: Mapping[str, Any]) -> "Model":
        def table(name: str) -> Table:
            return Table(arrays[f"{name}.keys"], arrays[f"{name}.values"])

        classifier = None
        if "weights" in arrays:
            forest = Forest(*(arrays[f"forest.{column.name}"] for column in fields(Forest)))
            classifier = CandidateClassifier(arrays["weights"], table("marks"), forest)
        return cls(
            seen=[Seen(**each) for each in about["seen"]],
            reflexives=about["reflexives"],
            shapes=about["shapes"],
            categories=about["categories"],
            classifier=classifier,
            settings=Settings(**about["settings"]),
            **{name: table(name) for name in _TABLES},
        )
