"""Tables, small enough to work by hand, on which this lesson's exercises choose questions."""

from autograder.checking import Mistake, case, every_failure
from autograder.exercises.tables import table

ONE_NUMBER = table(["fail", "pass"], hours=[1, 4])
ONE_TEXT = table([1, 0, 1, 1], colour=["red", "blue", "green", "red"])
TEXT_WINS = table(
    ["yes", "no", "yes", "no", "yes"],
    wind=["weak", "strong", "weak", "strong", "weak"],
    hours=[9, 1, 4, 6, 12],
)
# Its rows keep their numbers from some larger table, as they do on any branch.
NUMBER_WINS = table(
    ["pass", "fail", "pass", "fail", "pass", "pass"],
    index=[4, 2, 0, 5, 1, 3],
    sleep=["good", "poor", "good", "poor", "poor", "poor"],
    hours=[13, 1, 2, 5, 10, 8],
)
# Floats, a threshold that needs all its digits, and an index with no row 0.
FRACTIONS = table([1, 0, 1], index=[7, 3, 9], km=[0.875, 0.25, 1.5])
# Cutting off one row wins here, unless the branches are weighted by size.
UNEVEN = table([3, 3, 7, 3], age=[1, 4, 7, 10])
CUT_TWICE = table(["fail", "pass", "fail"], hours=[8, 5, 2])
# Each branch of the root needs the same second question, and lacks one of its values.
SHARED_QUESTION = table(
    ["apple", "pear", "plum", "apple", "orange", "orange"],
    colour=["green", "green", "red", "red", "blue", "blue"],
    shape=["flat", "round", "flat", "long", "round", "long"],
)
# Gini impurity and gain ratio would both choose the other column.
CLOSE_CALL = table(
    [7, 3, 3, 12, 12, 3],
    weight=[2, 10, 1, 0, 10, 9],
    size=["medium", "medium", "large", "large", "small", "small"],
)
# Counted once each, the rows would give another question.
REPEATS = table(["pass", "pass", "pass", "fail", "pass", "pass"], hours=[1, 1, 1, 5, 7, 9])
ALIKE = table(["yes", "no", "no"], wind=["weak"] * 3, hours=[2] * 3)
XOR = table([0, 1, 1, 0], a=[0, 0, 1, 1], b=[0, 1, 0, 1])
XOR_AND_CONSTANT = table(
    ["no", "yes", "yes", "no"],
    size=["small"] * 4,
    colour=["red", "red", "blue", "blue"],
    shape=["flat", "round", "flat", "round"],
)

AT_ZERO = case(*table(["ice", "rain"], degrees=[-2, 2]), note="a threshold of zero")
ZERO_THRESHOLD = Mistake(
    "zero_threshold",
    "A threshold of 0 is being taken for no threshold. Python counts both 0 and None as false, "
    "so test for None by name.",
    when=every_failure(lambda trial: trial.case.note == AT_ZERO.note),
)
