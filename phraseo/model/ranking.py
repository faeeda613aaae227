"""The result of testing a measure against labelled expressions."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class RankingScore:
    """Each metric comes with the ends of its 95% bootstrap interval."""

    measure: str
    first: str
    """Which scores are ranked first: "highest" or "lowest"."""
    items: int
    positives: int
    unscored: int
    """Items for which the measure has no value. They are ranked last."""
    labels: str
    """Such as "idiom against literal"."""
    iap: float | None = None
    iap_low: float | None = None
    iap_high: float | None = None
    f: float | None = None
    f_low: float | None = None
    f_high: float | None = None
    accuracy: float | None = None
    accuracy_low: float | None = None
    accuracy_high: float | None = None
    spearman: float | None = None
    spearman_low: float | None = None
    spearman_high: float | None = None
    notes: tuple[str, ...] = ()
    """Why a value is missing, and what was assumed."""
    curve: tuple[tuple[float, float], ...] = field(default=(), repr=False)
    """Recall and interpolated precision."""
