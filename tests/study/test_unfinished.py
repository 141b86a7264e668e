"""What a cell says, in a real kernel, while an exercise above it is unfinished."""

import nbformat
from nbclient import NotebookClient

CELLS = {
    "from autograder import check, start_lesson\nfrom dtree_ref import Node\nstart_lesson()": None,
    "gini([1])": "needs `gini`. Run the cell above",
    "def entropy(labels):\n    raise NotImplementedError()": None,
    "bits = [entropy(group) for group in [[1]]]": "needs your `entropy`, which is not written",
    "print(bits)": "waiting for your `entropy`",
    # Wrong on the smallest case, and endless on a later one.
    "def majority(labels):\n    while len(labels) > 3:\n        pass\n    return 'kept'": None,
    "check('majority')": "majority: ",
    "assert majority([1]) == 'kept'": None,
    "label = majority([1, 1, 1, 1])": "Your `majority` did not finish",
    "print(label)": "waiting for your `majority`",
    "def gini(labels):\n    return gini(labels)": None,
    "check(gini)": "kept calling itself",
    "gini([])": "Your `gini` did not finish",
    "check('gini')": "kept calling itself",
    "def grow_tree(X, y, top=Node(0)):\n    top.branches[True] = top\n    return top": None,
    "check('grow_tree')": "contains itself",
    "node = grow_tree(0, 0)\nwhile node:\n    node = node.branches[True]": "contains itself",
    "q_best_question = b": 'in quotes: "b"',
}


def test_a_cell_names_the_exercise_that_it_waits_for():
    cells = [nbformat.v4.new_code_cell(source) for source in [*CELLS, "misspelt"]]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    for cell, words in zip(cells, CELLS.values(), strict=False):
        shown = [" ".join(" ".join(output.traceback).split()) for output in cell.outputs]
        assert len(shown) == (words is not None)
        assert all(words in text and "Traceback" not in text for text in shown), shown
    assert [output.ename for output in cells[-1].outputs] == ["NameError"]
