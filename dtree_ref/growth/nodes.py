"""Turn arrays of trees into Nodes."""

from dtree_ref.growth.inputs import Schema
from dtree_ref.growth.trees import Trees
from dtree_ref.node import Node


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
