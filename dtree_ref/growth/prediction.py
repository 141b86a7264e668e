"""Walk many rows down many trees at once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dtree_ref.growth.runs import ranges, starts_of
from dtree_ref.growth.trees import Trees

# This many walkers step together: enough to pay for a numpy call, few enough to stay in cache.
POOL = 16_000
# Trees vote in groups of about this many (tree, row) walks.
GROUP = 200_000
# A jump table has a slot for every value that a category question could meet. Past this many
# slots for each node, the branches are searched instead.
SLOTS_PER_NODE = 16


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


@dataclass(frozen=True, eq=False)
class Jumps:
    is_category: np.ndarray  # (stops,) 1.0 or 0.0
    origins: np.ndarray  # (stops,) the real node that each stop stands for
    slots: np.ndarray | None  # the slots at which `targets` changes, or None if it lists them all
    targets: np.ndarray


def make_routes(trees: Trees) -> Routes:
    features = trees.features.astype(np.intp)
    asked = np.bincount(features + 1)[1:].nonzero()[0].tolist()
    thresholds = np.where(trees.thresholds == np.inf, np.nan, trees.thresholds)
    roots, firsts = trees.starts[:-1], trees.first_children.astype(np.intp)
    choices = ((features >= 0) & np.isnan(trees.thresholds)).nonzero()[0]
    if len(choices) == 0:
        return Routes(
            roots, asked, features, thresholds, trees.blanks_high, firsts, trees.labels, None
        )
    firsts, jumps = _jumps(trees, choices)
    extra = len(choices)
    features = np.append(features, np.full(extra, -1))
    thresholds = np.append(thresholds, np.full(extra, np.nan))
    blanks_high = np.append(trees.blanks_high, np.zeros(extra, dtype=bool))
    labels = trees.labels.take(jumps.origins)
    return Routes(roots, asked, features, thresholds, blanks_high, firsts, labels, jumps)


def _jumps(trees: Trees, choices: np.ndarray) -> tuple[np.ndarray, Jumps]:
    """Each stop's first slot, and where the slots lead. `choices` are the category questions."""
    n_nodes = len(trees.features)
    origins = np.append(np.arange(n_nodes), choices)
    n_values = np.array([len(values or ()) for values in trees.schema.categories])
    widths = np.ones(len(origins), dtype=np.intp)
    widths[:n_nodes] += trees.features >= 0
    widths[choices] = n_values.take(trees.features.take(choices)) + 1
    starts = starts_of(widths)
    fallbacks = np.arange(len(origins), dtype=np.int32)
    fallbacks[choices] = np.arange(n_nodes, len(origins))
    is_category = (fallbacks != np.arange(len(origins))).astype(np.float32)

    children = ranges(trees.first_children, trees.n_children)
    child_slots = starts[:n_nodes].repeat(trees.n_children) + trees.branches.take(children)
    if starts[-1] <= SLOTS_PER_NODE * n_nodes + 100_000:
        slots, targets = None, fallbacks.repeat(widths)
        targets[child_slots] = children
    else:
        slots = np.unique(np.concatenate([starts[:-1], child_slots, child_slots + 1]))
        targets = fallbacks.take(starts.searchsorted(slots, side="right") - 1)
        targets[slots.searchsorted(child_slots)] = children
    return starts[:-1], Jumps(is_category, origins, slots, targets)


@dataclass(frozen=True)
class Cells:
    """A table's values in one flat array: (row, feature) is at row * row_step + feature * step."""

    values: np.ndarray
    n_rows: int
    row_step: int
    step: int
    has_blanks: bool

    @classmethod
    def of(cls, rows: np.ndarray) -> "Cells":
        n_rows, n_features = rows.shape
        by_column = abs(rows.strides[0]) < abs(rows.strides[1])
        values = rows.ravel("F" if by_column else "C")
        has_blanks = values.dtype.kind == "f" and bool(np.isnan(values.min(initial=0)))
        return cls(values, n_rows, *((1, n_rows) if by_column else (n_features, 1)), has_blanks)


def final_stops(routes: Routes, cells: Cells, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Where each walk ends. Walk i takes row `rows[i]` down from node `starts[i]`."""
    ends = np.empty(len(rows), dtype=np.intp)
    walks = nodes = offsets = np.empty(0, dtype=np.intp)
    n_begun = 0
    while len(walks) or n_begun < len(rows):
        if n_begun < len(rows):  # New walks take the places of finished ones.
            new = slice(n_begun, min(n_begun + POOL - len(walks), len(rows)))
            walks = np.concatenate([walks, np.arange(new.start, new.stop)])
            nodes = np.concatenate([nodes, starts[new]])
            offsets = np.concatenate([offsets, rows[new] * cells.row_step])
            n_begun = new.stop
        # Dropping finished walks costs as much as a step, so it waits until there are many.
        enough = len(walks) * 0.6 if len(walks) > 200 else 0
        features = routes.features.take(nodes, mode="clip")
        while np.count_nonzero(going := features >= 0) > enough:
            nodes = _step(routes, cells, nodes, features, offsets)
            features = routes.features.take(nodes, mode="clip")
        ends[walks] = nodes
        going = going.nonzero()[0]
        walks, nodes, offsets = walks.take(going), nodes.take(going), offsets.take(going)
    return ends


def _step(
    routes: Routes, cells: Cells, nodes: np.ndarray, features: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    if cells.step != 1:
        features *= cells.step
    features += offsets
    values = cells.values.take(features, mode="clip")
    high = values >= routes.thresholds.take(nodes, mode="clip")
    if cells.has_blanks:
        high |= np.isnan(values) & routes.blanks_high.take(nodes, mode="clip")
    following = routes.firsts.take(nodes, mode="clip")
    following += high
    if (jumps := routes.jumps) is None:
        return following
    choosing = jumps.is_category.take(nodes, mode="clip") > 0
    following += np.where(choosing, values, 0).astype(np.intp)
    if jumps.slots is not None:
        following = jumps.slots.searchsorted(following, side="right") - 1
    return jumps.targets.take(following, mode="clip").astype(np.intp)


def final_nodes(routes: Routes, rows: np.ndarray) -> np.ndarray:
    """The node of the first tree at which each row ends."""
    positions = np.arange(len(rows))
    stops = final_stops(routes, Cells.of(rows), np.zeros_like(positions), positions)
    return stops if routes.jumps is None else routes.jumps.origins.take(stops)


def count_votes(
    routes: Routes, cells: Cells, n_classes: int, voters: Iterable[tuple[int, np.ndarray]]
) -> np.ndarray:
    """(rows, classes) votes. Each voter is a tree's index and the rows that it votes on."""
    votes = np.zeros(cells.n_rows * n_classes, dtype=np.int32)
    for roots, samples in _groups(routes, voters):
        rows = np.concatenate(samples)
        starts = np.repeat(roots, [len(sample) for sample in samples])
        labels = routes.labels.take(final_stops(routes, cells, starts, rows))
        np.add.at(votes, rows * n_classes + labels, np.int32(1))
    return votes.reshape(cells.n_rows, n_classes)


def _groups(
    routes: Routes, voters: Iterable[tuple[int, np.ndarray]]
) -> Iterable[tuple[list[int], list[np.ndarray]]]:
    roots, samples, size = [], [], 0
    for tree, rows in voters:
        roots.append(routes.roots[tree])
        samples.append(rows)
        if (size := size + len(rows)) >= GROUP:
            yield roots, samples
            roots, samples, size = [], [], 0
    if roots:
        yield roots, samples
