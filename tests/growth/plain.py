"""A plain recursive grower that follows the tree's rules, and tables to try it on."""

import math
from collections import Counter

import numpy as np
import pandas as pd

from dtree_ref.node import Node

TIE = 1e-9


def impurity(labels, criterion):
    shares = [count / len(labels) for count in Counter(labels).values()]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares)
    return -sum(share * math.log2(share) for share in shares)


def gain(groups, y, n, criterion):
    kept = [y[row] for rows in groups for row in rows]
    after = sum(len(rows) * impurity([y[row] for row in rows], criterion) for rows in groups)
    return (len(kept) * impurity(kept, criterion) - after) / n


def first_best(options):
    top = max((option[0] for option in options), default=None)
    return next((option for option in options if option[0] >= top - TIE), None)


def number_question(x, y, rows, criterion, min_leaf):
    blanks = [row for row in rows if x[row] is None]
    values = sorted({x[row] for row in rows} - {None})
    sides = [False, True] if blanks else [None]
    tries = [
        ((a + b) / 2, side) for a, b in zip(values, values[1:], strict=False) for side in sides
    ]
    options = []
    for threshold, side in tries + [(math.inf, True)] * bool(blanks):
        groups = {False: [], True: []}
        for row in rows:
            groups[side if x[row] is None else x[row] >= threshold].append(row)
        if min(map(len, groups.values())) >= min_leaf:
            options.append(
                (gain(groups.values(), y, len(rows), criterion), threshold, side, groups)
            )
    return first_best(options)


def category_question(x, y, rows, criterion, min_leaf):
    groups = {value: [row for row in rows if x[row] == value] for value in {x[row] for row in rows}}
    groups = {value: group for value, group in groups.items() if len(group) >= min_leaf}
    if len(groups) < 2:
        return None
    return gain(groups.values(), y, len(rows), criterion), None, None, groups


def plain_tree(X, y, criterion="entropy", max_depth=None, min_samples_split=2, min_samples_leaf=1):
    y = list(np.asarray(y).tolist())
    cells = {name: [None if pd.isna(v) else v for v in X[name].tolist()] for name in X}

    def question(name, rows):
        x, is_number = cells[name], X[name].dtype.kind in "fi"
        find = number_question if is_number else category_question
        found = find(x, y, rows, criterion, min_samples_leaf)
        if found is None:
            return None
        score, threshold, side, groups = found
        if criterion == "gain_ratio":
            answers = (
                [key for key in groups for _ in groups[key]] if is_number else [x[r] for r in rows]
            )
            score /= impurity(answers, "entropy")
        return score, name, threshold, side, groups

    def grow(rows, depth):
        counts = Counter(y[row] for row in rows)
        node = Node(max(sorted(counts), key=counts.get), counts=dict(counts))
        if len(counts) == 1 or depth == max_depth or len(rows) < min_samples_split:
            return node
        best = first_best([found for name in X if (found := question(name, rows))])
        if best:
            _, node.feature, node.threshold, node.blank_branch, groups = best
            node.branches = {key: grow(group, depth + 1) for key, group in groups.items()}
        return node

    return grow(list(range(len(y))), 0)


def outline(node):
    """Everything in a tree, including the fields that == leaves out."""
    branches = {key: outline(child) for key, child in node.branches.items()}
    return node.label, node.feature, node.threshold, node.blank_branch, node.counts, branches


def random_table(rng, max_rows=60):
    """A table with columns of every kind, some with blanks, and labels that partly follow it."""
    n = int(rng.integers(1, max_rows))
    makers = [
        lambda: rng.normal(size=n),
        lambda: rng.integers(-2, 3, n),
        lambda: rng.integers(0, 20, n) / 4,
        lambda: rng.integers(0, 4, n) * 100_000,
        lambda: rng.choice(list("abc"), n),
        lambda: rng.choice(list("abcdefghij"), n),
        lambda: rng.random(n) < 0.5,
        lambda: np.ones(n),
    ]
    X = pd.DataFrame({f"x{i}": makers[rng.integers(8)]() for i in range(rng.integers(1, 6))})
    n_classes = rng.choice([2, 2, 3, 4, 11])
    follows = X["x0"].rank(method="dense", pct=True).to_numpy() * (n_classes - 1)
    y = np.where(rng.random(n) < rng.random(), follows.round(), rng.integers(n_classes, size=n))
    for name in X:
        if rng.random() < 0.25:
            X[name] = X[name].mask(rng.random(n) < rng.choice([0.1, 0.5]))
    return X, y.astype(int)


def random_limits(rng):
    return {
        "criterion": str(rng.choice(["entropy", "gini", "gain_ratio"])),
        "max_depth": rng.choice([None, None, None, 0, 1, 3]),
        "min_samples_split": int(rng.choice([2, 2, 7])),
        "min_samples_leaf": int(rng.choice([1, 1, 2, 4])),
    }
