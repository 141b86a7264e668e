import numpy as np
import pandas as pd

from dtree_ref import Node, count_leaves, grow_tree
from dtree_ref.figures.recursion import calls_of, draw_call, draw_walk, tree_so_far

X = pd.DataFrame({"across": [1, 1, 3, 3, 3], "up": [1, 3, 1, 3, 3]}, index=[9, 7, 5, 3, 1])
Y = np.array(["no", "no", "no", "yes", "no"])
TREE = grow_tree(X, Y)
CALLS = calls_of(TREE, X)


def test_calls_finish_one_branch_before_the_next():
    assert [call.path for call in CALLS] == [(), (False,), (True,), (True, False), (True, True)]
    assert [call.rows.tolist() for call in CALLS] == [
        [0, 1, 2, 3, 4],
        [0, 1],
        [2, 3, 4],
        [2],
        [3, 4],
    ]


def test_tree_gains_its_questions_call_by_call():
    assert [count_leaves(tree_so_far(CALLS, n)) for n in range(1, 6)] == [2, 2, 3, 3, 3]
    assert tree_so_far(CALLS, 5) == TREE


def test_each_frame_says_what_its_call_does():
    captions = [draw_call(CALLS, n, X, Y).texts[0].get_text() for n in (1, 2, 5)]
    assert captions == [
        "Call 1 of 5 gets 4 no, 1 yes. Mixed, so it asks: across >= 2?",
        "Call 2 of 5 gets 2 no. Pure, so it returns a leaf.",
        "Call 5 of 5 gets 1 no, 1 yes. Nothing to ask, so it returns a leaf.",
    ]


def test_box_holds_just_the_rows_of_its_call():
    for number, call in enumerate(CALLS, 1):
        box = draw_call(CALLS, number, X, Y).axes[1].patches[-1].get_bbox()
        assert [row for row, point in enumerate(X.to_numpy()) if box.contains(*point)] == list(
            call.rows
        )


def test_walk_draws_a_row_that_fits_no_branch():
    tree = Node("yes", "wind", None, {"weak": Node("yes"), "strong": Node("no")})
    assert draw_walk(tree, {"wind": "gale"}, "yes").png().startswith(b"\x89PNG")


def test_the_step_after_the_last_call_has_no_box():
    last, finished = (draw_call(CALLS, len(CALLS) + step, X, Y) for step in (0, 1))
    assert finished.texts[0].get_text().endswith("the tree is finished.")
    assert len(finished.axes[1].patches) == len(last.axes[1].patches) - 1
