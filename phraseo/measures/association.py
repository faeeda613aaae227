"""How strongly a head and a dependent attract each other in one relation."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from phraseo.measures.arithmetic import Floats, log2, ratio, weighted_log2


class Contingency:
    """f(v,n), f(v,*), f(*,n) and N, as numbers or as arrays that broadcast together."""

    def __init__(
        self, pair: ArrayLike, head: ArrayLike, dependent: ArrayLike, total: ArrayLike
    ) -> None:
        self.pair: Floats = np.asarray(pair, np.float64)
        self.head: Floats = np.asarray(head, np.float64)
        self.dependent: Floats = np.asarray(dependent, np.float64)
        self.total: Floats = np.asarray(total, np.float64)

    @property
    def expected(self) -> Floats:
        """The pair's frequency if its words were independent; NaN if either never occurs."""
        product = self.head * self.dependent
        return ratio(np.where(product > 0, product, np.nan), self.total)

    def cells(self) -> list[tuple[Floats, Floats]]:
        """The observed and the expected count of each of the four cells."""
        other_heads, other_dependents = self.total - self.head, self.total - self.dependent
        return [
            (self.pair, self.expected),
            (self.head - self.pair, ratio(self.head * other_dependents, self.total)),
            (self.dependent - self.pair, ratio(other_heads * self.dependent, self.total)),
            (
                other_heads - self.dependent + self.pair,
                ratio(other_heads * other_dependents, self.total),
            ),
        ]


def pmi(table: Contingency) -> Floats:
    return log2(table.pair / table.expected)


def smoothed_pmi(table: Contingency, added: float | Floats = 0.5) -> Floats:
    """PMI that an unseen variant has too. It favours rare words, so it is never shown."""
    return log2((table.pair + added) / table.expected)


def npmi(table: Contingency) -> Floats:
    return ratio(pmi(table), -log2(ratio(table.pair, table.total)))


def local_mi(table: Contingency) -> Floats:
    return table.pair * pmi(table)


def dice(table: Contingency) -> Floats:
    return ratio(2 * table.pair, table.head + table.dependent)


def log_dice(table: Contingency) -> Floats:
    return 14 + log2(dice(table))


def t_score(table: Contingency) -> Floats:
    return ratio(table.pair - table.expected, np.sqrt(table.pair))


def z_score(table: Contingency) -> Floats:
    return (table.pair - table.expected) / np.sqrt(table.expected)


def chi_square(table: Contingency) -> Floats:
    return np.asarray(sum(ratio((seen - due) ** 2, due) for seen, due in table.cells()))


def log_likelihood(table: Contingency) -> Floats:
    """G², negative for a pair that is rarer than chance."""
    bits = sum(weighted_log2(seen, ratio(seen, due)) for seen, due in table.cells())
    return np.asarray(np.sign(table.pair - table.expected) * 2 * np.log(2) * bits)


def delta_p_dependent(table: Contingency) -> Floats:
    """P(dependent | head) - P(dependent | other heads): how well the head foretells it."""
    elsewhere = ratio(table.dependent - table.pair, table.total - table.head)
    return ratio(table.pair, table.head) - elsewhere


def delta_p_head(table: Contingency) -> Floats:
    """P(head | dependent) - P(head | other dependents): how well the dependent foretells it."""
    return delta_p_dependent(Contingency(table.pair, table.dependent, table.head, table.total))


ASSOCIATION: dict[str, Callable[[Contingency], Floats]] = {
    measure.__name__: measure
    for measure in (
        pmi,
        log_dice,
        npmi,
        local_mi,
        t_score,
        z_score,
        chi_square,
        log_likelihood,
        dice,
        delta_p_dependent,
        delta_p_head,
    )
}
