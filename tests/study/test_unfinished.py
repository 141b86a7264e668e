"""What a cell says, in a real kernel, while an exercise above it is unfinished."""

import nbformat
from nbclient import NotebookClient

CELLS = {
    "from autograder import start_lesson\nstart_lesson()": None,
    "gini([1])": "needs `gini`. Run the cell above",
    "def entropy(labels):\n    raise NotImplementedError()": None,
    "bits = [entropy(group) for group in [[1]]]": "needs your `entropy`, which is not written",
    "print(bits)": "waiting for your `entropy`",
    "q_best_question = b": 'in quotes: "b"',
}


def test_a_cell_names_the_exercise_that_it_waits_for():
    cells = [nbformat.v4.new_code_cell(source) for source in [*CELLS, "misspelt"]]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    for cell, words in zip(cells, CELLS.values(), strict=False):
        shown = [" ".join(output.traceback) for output in cell.outputs]
        assert len(shown) == (words is not None)
        assert all(words in text and "Traceback" not in text for text in shown)
    assert [output.ename for output in cells[-1].outputs] == ["NameError"]
