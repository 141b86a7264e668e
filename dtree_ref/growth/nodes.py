"""Turn arrays of trees into Nodes, and Nodes into arrays."""

from typing import Any

import numpy as np

from dtree_ref.growth.inputs import Schema
from dtree_ref.growth.trees import Trees
from dtree_ref.node import Node
from dtree_ref.values import in_order, label_array
from dtree_ref.walking import NO_BRANCH, blank_key

SIDES = False, True


def to_node(schema: Schema, trees: Trees, index: int) -> Node:
    """The root of one of the trees."""
    first, stop = trees.starts[index : index + 2].tolist()
    run = slice(first, stop)
    classes = schema.classes.tolist()
    nodes = [Node(classes[label]) for label in trees.labels[run].tolist()]
    places, labels = trees.counts[run].nonzero()
    amounts = trees.counts[run][places, labels]
    for place, label, count in zip(places.tolist(), labels.tolist(), amounts.tolist(), strict=True):
        nodes[place].counts[classes[label]] = count

    branches = trees.branches[run].tolist()
    asking = first + (trees.features[run] >= 0).nonzero()[0]
    fields = (trees.features, trees.thresholds, trees.blanks_high, trees.saw_blanks)
    for place, child, n_children, feature, threshold, blanks_high, saw_blanks in zip(
        (asking - first).tolist(),
        (trees.first_children[asking] - first).tolist(),
        trees.n_children[asking].tolist(),
        *(field[asking].tolist() for field in fields),
        strict=True,
    ):
        node, values = nodes[place], schema.categories[feature]
        node.feature = schema.features[feature]
        if values is None:
            node.threshold = threshold
            node.blank_branch = blanks_high if saw_blanks else None
            node.branches = {False: nodes[child], True: nodes[child + 1]}
        else:
            children = range(child, child + n_children)
            node.branches = {values[branches[i]]: nodes[i] for i in children}
    return nodes[0]


def from_nodes(roots: list[Node]) -> tuple[Schema, Trees] | None:
    """Arrays that predict as the Nodes do, though they hold no counts.

    The answer is None for trees that the grower could not have made, as some built by hand are.
    """
    nodes, starts = _breadth_first(roots)
    asking = [node for node in nodes if node.branches]
    values_of = _category_values(asking)
    blank_sides = [node.threshold is not None and blank_key(node) for node in asking]
    if not nodes or values_of is None or NO_BRANCH in blank_sides:
        return None
    classes = in_order({node.label for node in nodes})
    schema = Schema(list(values_of), list(values_of.values()), label_array(classes))
    label_of = {label: position for position, label in enumerate(classes)}
    feature_of = {feature: position for position, feature in enumerate(values_of)}

    n_children = np.array([len(node.branches) if node.branches else 0 for node in nodes])
    places = n_children.nonzero()[0]
    first_children = np.arange(len(nodes))
    # Before a node's children come those of every earlier node, and the roots so far.
    first_children[places] = (n_children.cumsum() - n_children)[places]
    first_children[places] += np.searchsorted(starts, places, side="right")
    features, thresholds = np.full(len(nodes), -1), np.full(len(nodes), np.nan)
    blanks_high, branches = np.zeros(len(nodes), dtype=bool), np.zeros(len(nodes), dtype=np.int32)
    features[places] = [feature_of[node.feature] for node in asking]
    thresholds[places] = [node.threshold for node in asking]
    blanks_high[places] = blank_sides
    keys: list[int] = []
    for node in asking:
        if node.threshold is None:
            keys += map(schema.category_ranks[feature_of[node.feature]].__getitem__, node.branches)
        else:
            keys += 0, 1
    branches[np.delete(np.arange(len(nodes)), starts[:-1])] = keys
    return schema, Trees(
        starts=np.array(starts),
        features=features,
        thresholds=thresholds,
        blanks_high=blanks_high,
        saw_blanks=blanks_high,
        first_children=first_children,
        n_children=n_children,
        branches=branches,
        labels=np.array([label_of[node.label] for node in nodes]),
        counts=np.empty((len(nodes), 0)),
    )


def _breadth_first(roots: list[Node]) -> tuple[list[Node], list[int]]:
    """Every tree's nodes and where each tree starts, or no nodes if a tree is malformed."""
    nodes: list[Node] = []
    starts = [0]
    for root in roots:
        queue: list[Any] = [root]
        seen = set()
        for node in queue:
            if not isinstance(node, Node) or id(node) in seen:
                return [], []
            seen.add(id(node))
            if node.branches:
                if not isinstance(node.branches, dict):
                    return [], []
                queue += map(node.branches.get, node.branches if node.threshold is None else SIDES)
        nodes += queue
        starts.append(len(nodes))
    return nodes, starts


def _category_values(asking: list[Node]) -> dict[Any, list[Any] | None] | None:
    """Each feature's values, or None for a number. None in all if arrays cannot hold the trees."""
    numbers = set()
    values: dict[Any, dict] = {}
    for node in asking:
        if node.threshold is None:
            values.setdefault(node.feature, {}).update(node.branches)
        elif len(node.branches) == 2:
            numbers.add(node.feature)
        else:
            return None
    if numbers & values.keys():
        return None
    features = in_order(numbers | values.keys())  # An array's columns then need no rearranging.
    return {name: list(values[name]) if name in values else None for name in features}
