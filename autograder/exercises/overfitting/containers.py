"""Crashes that come of taking a list, an array and a table for one another."""

from autograder.checking import Mistake
from autograder.exercises.group_symptoms import raises

ROWS_AS_COLUMNS = Mistake(
    "rows_as_columns",
    "Square brackets straight after a DataFrame pick columns. To pick rows by their "
    "positions, use `.iloc`.",
    when=raises("KeyError: .*columns"),
)
ARRAY_AS_TABLE = Mistake(
    "array_as_table",
    "Only pandas has that. `y` is a NumPy array, and plain square brackets pick from it by "
    "position.",
    when=raises("'numpy.ndarray' object has no attribute '(i?loc|values)'"),
)
ARRAY_AS_LIST = Mistake(
    "array_as_list",
    "That method belongs to lists, and here you have a NumPy array. `list(...)` makes a list of "
    "its items.",
    when=raises("'numpy.ndarray' object has no attribute '(count|append|extend|remove|pop)'"),
)
