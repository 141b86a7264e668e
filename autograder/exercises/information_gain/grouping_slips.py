"""Slips in sorting labels into groups that can be told from the error they raise."""

from autograder.checking import Mistake, Trials, every_failure, raised, raises


def _text_as_position(trials: Trials) -> bool:
    refused = [trial for trial in trials if raised(trial, "only integers, slices")]
    return bool(refused) and all(t in refused for t in trials if isinstance(t.args[0][0], str))


CRASHES = (
    Mistake(
        "rows_not_paired",
        "That line expects pairs, and is not given them. To take a value and its label together, "
        "loop over `zip` of the two arrays.",
        when=every_failure(lambda t: not t.case.edge and raised(t, "values to unpack")),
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
        when=_text_as_position,
    ),
)
