"""What any split of n rows into two parts must satisfy."""

from typing import Any

from autograder.checking import Fault, Mistake
from autograder.exercises.draws import POSITION_MISTAKES, SEED_MISTAKES, fault, positions_fault

SHUFFLING_MISTAKES = (
    *POSITION_MISTAKES,
    *SEED_MISTAKES,
    Mistake(
        "one_block",
        "You hold out a block of neighbours, and neighbours in a table are often alike. Any "
        "set of rows should be as likely as any other.",
    ),
)


def split_fault(pair: Any, n: int) -> Fault | None:
    """Why `pair` is not two lists of positions that hold each of n rows once."""
    if not (isinstance(pair, list) and len(pair) == 2):
        return fault("A split is a pair: the training rows, then the others.", "not_a_pair")
    if found := positions_fault(pair[0], n) or positions_fault(pair[1], n):
        return found
    training, others = pair
    for part in pair:
        if repeated := [row for row in part if part.count(row) > 1]:
            return fault(f"Row {repeated[0]} is twice in one part.", "with_replacement")
    if shared := set(training) & set(others):
        whole = "trains_on_all" if len(training) == n else "overlap"
        return fault(f"Row {min(shared)} is in both parts of a split.", whole, "with_replacement")
    if lost := set(range(n)) - {*training, *others}:
        return fault(f"Row {min(lost)} is in neither part of a split.", "rows_lost")
    return None
