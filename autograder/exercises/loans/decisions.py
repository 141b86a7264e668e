"""True and predicted labels for generated cases."""

import numpy as np
from numpy.random import Generator

from autograder.exercises.groups import labels_of


def truth_and_predicted(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Labels, and predictions of them with at least one error."""
    truth = labels_of(rng, int(rng.integers(7, 14)), int(rng.integers(2, 4)))
    while True:
        predicted = np.where(rng.random(len(truth)) < 0.4, truth, rng.choice(truth, len(truth)))
        if (predicted != truth).any():
            return truth, predicted
