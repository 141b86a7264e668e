"""Time the library's other calls on the census, and fitting a tiny table. Prints Markdown.

Run it with: python -m benchmarks.calls
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot

import dtree_ref as ref
from benchmarks.measuring import add_clock_option, best_time
from benchmarks.report import duration, print_header, print_machine, print_row
from dtree_ref.estimators import DecisionTreeClassifier, RandomForestClassifier
from dtree_ref.figures import draw_tree

TRAINING_ROWS = 32_561  # The census's official split.


def draw(tree: ref.Node) -> None:
    figure = draw_tree(tree)
    figure.savefig(BytesIO(), format="png")
    pyplot.close(figure)


def tiny_calls() -> dict[str, Callable[[], Any]]:
    X, y = ref.load("tennis")
    return {
        "`grow_tree`, 14 rows": lambda: ref.grow_tree(X, y),
        "`DecisionTreeClassifier.fit`, 14 rows": lambda: DecisionTreeClassifier().fit(X, y),
        "`RandomForestClassifier.fit`, 14 rows": lambda: RandomForestClassifier().fit(X, y),
    }


def census_calls(folder: Path) -> dict[str, Callable[[], Any]]:
    table, labels = ref.load("census")
    X, y = table[:TRAINING_ROWS], labels[:TRAINING_ROWS]
    X_test, y_test = table[TRAINING_ROWS:], labels[TRAINING_ROWS:]
    tree, forest = ref.grow_tree(X, y), ref.grow_forest(X, y, 20, random_state=0)
    tree_file, forest_file = folder / "tree.json", folder / "forest.json"
    ref.save_model(forest, forest_file)
    loaded = ref.load_model(forest_file)
    shuffling = partial(
        ref.permutation_importance, X=X_test, y=y_test, rng=np.random.default_rng(0)
    )
    return {
        f"`grow_tree`, {ref.count_leaves(tree):,} leaves": lambda: ref.grow_tree(X, y),
        "`predict`": lambda: ref.predict(tree, X_test),
        "`prune`": lambda: ref.prune(tree, X_test, y_test),
        "`format_rules`": lambda: ref.format_rules(tree),
        "`to_python`": lambda: ref.to_python(tree),
        "`explain`, one row": lambda: ref.explain(tree, X_test.iloc[0]),
        "`draw_tree`, saved as PNG": lambda: draw(tree),
        "`permutation_importance`, tree": lambda: shuffling(partial(ref.predict, tree)),
        "`save_model`, tree": lambda: ref.save_model(tree, tree_file),
        "`load_model`, tree": lambda: ref.load_model(tree_file),
        "`grow_forest`, 20 trees": lambda: ref.grow_forest(X, y, 20),
        "`grow_forest`, then `.trees`": lambda: ref.grow_forest(X, y, 20).trees,
        "`Forest.predict`": lambda: forest.predict(X_test),
        "`permutation_importance`, forest": lambda: shuffling(forest.predict),
        "`save_model`, forest": lambda: ref.save_model(forest, forest_file),
        "`load_model`, forest": lambda: ref.load_model(forest_file),
        "`Forest.predict`, after loading": lambda: loaded.predict(X_test),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_clock_option(parser)
    clock = parser.parse_args().clock
    pyplot.switch_backend("agg")
    print_machine()
    print_header("Other calls", ["Call", "Time"])
    with tempfile.TemporaryDirectory() as folder:
        for name, call in (tiny_calls() | census_calls(Path(folder))).items():
            call()  # A first call also pays for imports and for arrays that later calls reuse.
            print_row(name, duration(best_time(call, clock)))


if __name__ == "__main__":
    main()
