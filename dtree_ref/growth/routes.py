"""Trees arranged so that one step down is the same few array operations at every node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtree_ref.growth.inputs import Schema
from dtree_ref.growth.runs import ranges, starts_of
from dtree_ref.growth.trees import Trees

# A jump table has a slot for every value that a category question could meet. Past this many
# slots for each node, the branches are searched instead.
SLOTS_PER_NODE = 16
SPARE_SLOTS = 100_000


@dataclass(frozen=True, eq=False)
class Routes:
    """Trees arranged for stepping. A walker at a leaf stays where it is.

    With categories, an answer picks a slot and the slot holds the next node. Each category
    question then has a leaf of its own, numbered after the real nodes, for values with no branch.
    """

    roots: np.ndarray  # (trees,)
    asked: list[int]  # the features that some node asks about
    features: np.ndarray  # (stops,) -1 at a leaf
    thresholds: np.ndarray  # (stops,) NaN where no number passes
    blanks_high: np.ndarray  # (stops,)
    firsts: np.ndarray  # (stops,) the first child, or with categories the first slot
    labels: np.ndarray  # (stops,)
    jumps: "Jumps | None"

    def thresholds_for(self, values: np.ndarray) -> np.ndarray:
        """Small types compare faster with float32. Rounding a threshold up changes no answer."""
        return self._rounded_up if np.can_cast(values.dtype, np.float32) else self.thresholds

    @cached_property
    def _rounded_up(self) -> np.ndarray:
        with np.errstate(over="ignore", under="ignore"):
            near = self.thresholds.astype(np.float32)
            return np.nextafter(near, np.float32(np.inf), out=near, where=near < self.thresholds)


@dataclass(frozen=True, eq=False)
class Jumps:
    highest: np.ndarray  # (stops,) the highest rank that a category can have, or else 0
    origins: np.ndarray  # (stops,) the real node that each stop stands for
    slots: np.ndarray | None  # the slots at which `targets` changes, or None if it lists them all
    targets: np.ndarray


def make_routes(schema: Schema, trees: Trees, *, booleans: bool = False) -> Routes:
    """With `booleans`, every category is sure to be False or True, and so can pass for 0 or 1."""
    features = trees.features
    asked = np.bincount(features + 1)[1:].nonzero()[0].tolist()
    thresholds = np.where(trees.thresholds == np.inf, np.nan, trees.thresholds)
    roots, firsts = trees.starts[:-1], trees.first_children
    choices = ((features >= 0) & np.isnan(trees.thresholds)).nonzero()[0]
    if booleans and _are_two_way(trees, choices):
        thresholds[choices], choices = 0.5, choices[:0]
    if len(choices) == 0:
        return Routes(
            roots, asked, features, thresholds, trees.blanks_high, firsts, trees.labels, None
        )
    firsts, jumps = _jumps(schema, trees, choices)
    extra = len(choices)
    features = np.append(features, np.full(extra, -1))
    thresholds = np.append(thresholds, np.full(extra, np.nan))
    blanks_high = np.append(trees.blanks_high, np.zeros(extra, dtype=bool))
    labels = trees.labels.take(jumps.origins)
    return Routes(roots, asked, features, thresholds, blanks_high, firsts, labels, jumps)


def _are_two_way(trees: Trees, choices: np.ndarray) -> bool:
    """Whether each has a branch for 0 and then one for 1. Trees built by hand may not."""
    if (trees.n_children.take(choices) != 2).any():
        return False
    firsts = trees.first_children.take(choices)
    return not trees.branches.take(firsts).any() and (trees.branches.take(firsts + 1) == 1).all()


def _jumps(schema: Schema, trees: Trees, choices: np.ndarray) -> tuple[np.ndarray, Jumps]:
    """Each stop's first slot, and where the slots lead. `choices` are the category questions."""
    n_nodes = len(trees.features)
    origins = np.append(np.arange(n_nodes), choices)
    n_values = np.array([len(values or ()) for values in schema.categories])
    widths = np.ones(len(origins), dtype=np.intp)
    widths[:n_nodes] += trees.features >= 0
    widths[choices] = n_values.take(trees.features.take(choices)) + 1
    starts = starts_of(widths)
    fallbacks = np.arange(len(origins), dtype=np.int32)
    fallbacks[choices] = np.arange(n_nodes, len(origins))
    highest = np.zeros(len(origins))
    highest[choices] = widths.take(choices) - 1

    children = ranges(trees.first_children, trees.n_children)
    child_slots = starts[:n_nodes].repeat(trees.n_children) + trees.branches.take(children)
    if starts[-1] <= SLOTS_PER_NODE * n_nodes + SPARE_SLOTS:
        slots, targets = None, fallbacks.repeat(widths)
        targets[child_slots] = children
    else:
        slots = np.unique(np.concatenate([starts[:-1], child_slots, child_slots + 1]))
        targets = fallbacks.take(starts.searchsorted(slots, side="right") - 1)
        targets[slots.searchsorted(child_slots)] = children
    return starts[:-1], Jumps(highest, origins, slots, targets)
