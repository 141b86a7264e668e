"""Slips in sorting labels into groups that can be told from the error they raise."""

from autograder.checking import Mistake
from autograder.exercises.group_symptoms import raises
from autograder.exercises.recognising import ordinarily

CRASHES = (
    Mistake(
        "mask_of_other_length",
        "The mask and the array that it picks from differ in length. Use only the arguments "
        "`values` and `labels`, in full: `y` and `outlook` are the lesson's 14 days.",
        when=raises("boolean index did not match"),
    ),
    Mistake(
        "rows_not_paired",
        "That line expects pairs, and is not given them. To take a value and its label together, "
        "loop over `zip` of the two arrays.",
        when=ordinarily(raises("values to unpack")),
    ),
    Mistake(
        "group_not_a_list",
        "A group starts as a bare label, so the next one cannot be appended to it. Start it as a "
        "list that holds that label.",
        when=raises(r"'(numpy\.)?(str_?|int\d*)' object has no attribute 'append'"),
    ),
    Mistake(
        "value_as_position",
        "An array's square brackets take a row's position or a mask, and that line gives them "
        "something else, such as a value. Which rows have that value?",
        when=lambda trials: (
            all(
                raises("only integers, slices")([trial])
                for trial in trials
                if isinstance(trial.args[0][0], str)
            )
            and any(raises("only integers, slices")([trial]) for trial in trials if trial.fault)
        ),
    ),
    Mistake(
        "mask_on_a_list",
        "A mask can pick items out of an array, but not out of a list. `labels` is an array "
        "already: use it as it comes.",
        when=raises("only integer scalar arrays"),
    ),
)
