"""Grown trees as flat arrays."""

from dataclasses import dataclass

import numpy as np

from dtree_ref.growth.inputs import Schema


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of one or more trees. Siblings are adjacent, and come after their parent."""

    schema: Schema
    starts: np.ndarray  # (trees + 1,) each tree's nodes are one run, which begins with its root
    features: np.ndarray  # (nodes,) -1 at a leaf
    thresholds: np.ndarray  # (nodes,) NaN at a leaf or a category
    blanks_high: np.ndarray  # (nodes,) whether a blank number takes the True branch
    saw_blanks: np.ndarray  # (nodes,) False where blanks merely follow the larger side
    first_children: np.ndarray  # (nodes,) a leaf points to itself
    n_children: np.ndarray  # (nodes,)
    branches: np.ndarray  # (nodes,) the answer that leads here: 0, 1, or a category's rank
    labels: np.ndarray  # (nodes,) positions in schema.classes
    counts: np.ndarray  # (nodes, classes)

    def __len__(self) -> int:
        return len(self.starts) - 1
