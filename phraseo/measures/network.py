"""A neural network with one hidden layer, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from phraseo.arrays import Array


@dataclass(frozen=True)
class Perceptron:
    """`weights` has a row for each input. The others have a value for each hidden unit."""

    weights: Array
    biases: Array
    outputs: Array
    intercept: float

    def probability(self, table: Array) -> Array:
        """
        >>> network = Perceptron(np.array([[2.0]]), np.array([-1.0]), np.array([2.0]), 0.0)
        >>> network.probability(np.array([[0], [1]])).round(2).tolist()
        [0.5, 0.88]
        """
        odds = np.maximum(table @ self.weights + self.biases, 0) @ self.outputs + self.intercept
        return np.asarray(0.5 + np.tanh(odds / 2, dtype=np.float64) / 2)
