from collections.abc import Callable

from numpy.random import Generator

from autograder.checking import Case, Exercise, Mistake, case, gives
from autograder.exercises.start.readings import (
    label_mistakes,
    only_wrong_when,
    with_branches_swapped,
)
from dtree_ref import Node, predict_one
from dtree_ref.examples import risk_tree

_TREE = risk_tree()
_AGE, _WEIGHT = 30, 80


def _reading(tree: Node) -> Callable[[float, float, str], str]:
    def classify_risk(age: float, weight: float, smoker: str) -> str:
        return predict_one(tree, {"age": age, "weight": weight, "smoker": smoker})

    return classify_risk


def _person(rng: Generator) -> Case:
    age = int(rng.choice([age for age in range(18, 50) if age != _AGE]))
    return case(age, int(rng.integers(50, 110)) + 0.5, str(rng.choice(["no", "yes"])))


_right = _reading(_TREE)

EXERCISE = Exercise(
    name="classify_risk",
    right=_right,
    examples=[
        *(
            case(age, weight, smoker)
            for age in (34, 25)
            for weight in (70, 90)
            for smoker in ("no", "yes")
        ),
        case(29, 81, "no"),
        case(29, 79, "yes"),
        case(31, 79, "yes"),
        case(31, 81, "no"),
        case(18, 79.9, "no"),
        case(85, 60, "yes"),
    ],
    edge_cases=[
        case(_AGE, 70, "yes", note="an age exactly on the threshold"),
        case(_AGE, 90, "no", note="an age exactly on the threshold"),
        case(25, _WEIGHT, "no", note="a weight exactly on the threshold"),
    ],
    generate=_person,
    generated=6,
    mistakes=[
        *label_mistakes("low risk", "high risk"),
        Mistake(
            "threshold_left_out",
            "A value that is exactly on a threshold goes the wrong way, or no way at all. `>=` "
            "means at least, so it takes the yes branch; `>` and `<=` would send it to no.",
            when=only_wrong_when(lambda age, weight, smoker: age == _AGE or weight == _WEIGHT),
        ),
        Mistake(
            "whole_kilograms",
            "A weight between 79 and 80 goes the wrong way. Weights need not be whole numbers, so "
            "compare with the threshold just as it is drawn, and do not round.",
            when=only_wrong_when(lambda age, weight, smoker: _WEIGHT - 1 < weight < _WEIGHT),
        ),
        Mistake(
            "text_as_condition",
            "Everyone who is 30 or over comes out as a smoker. `smoker` is text, and `if` counts "
            'any text as true, even "no". Compare it with a word.',
            like=lambda age, weight, smoker: _right(age, weight, "yes"),
        ),
        Mistake(
            "never_a_smoker",
            'Nobody comes out as a smoker. `smoker` is the text "yes" or "no", in small letters, '
            'which never equals True or "Yes".',
            like=lambda age, weight, smoker: _right(age, weight, "no"),
        ),
        Mistake(
            "age_backwards",
            "You ask the young about smoking and the old about weight. Which way does the yes "
            "branch of the first question go?",
            when=gives(_reading(with_branches_swapped(_TREE))),
        ),
        Mistake(
            "weight_backwards",
            "For people under 30 your answers are the wrong way round. Look at the direction of "
            "your comparison of the weight.",
            like=_reading(with_branches_swapped(_TREE, False)),
        ),
        Mistake(
            "smoker_backwards",
            "For people of 30 and over your answers are the wrong way round. Which answer to "
            "the smoking question leads to high risk?",
            like=_reading(with_branches_swapped(_TREE, True)),
        ),
        Mistake(
            "question_off_its_branch",
            "You ask about weight or smoking on a branch where the tree does not. Each person is "
            "asked just one of the two: put each question inside its own side of the age test.",
            when=gives(
                lambda age, weight, smoker: _right(_AGE, 0, smoker),
                lambda age, weight, smoker: _right(0, weight, smoker),
                lambda age, weight, smoker: _right(_AGE * (smoker == "yes"), weight, smoker),
                lambda age, weight, smoker: _right(age * (smoker == "yes"), weight, smoker),
                lambda age, weight, smoker: _right(
                    age if weight >= _WEIGHT else _AGE, weight, smoker
                ),
            ),
        ),
        Mistake(
            "younger_branch",
            "Only people under 30 go wrong. Check the two thresholds against the drawing, and "
            "what you ask on that side.",
            when=only_wrong_when(lambda age, weight, smoker: age < _AGE),
        ),
        Mistake(
            "older_branch",
            "Only people of 30 and over go wrong. Check the age threshold against the drawing, "
            "and what you ask on that side.",
            when=only_wrong_when(lambda age, weight, smoker: age >= _AGE),
        ),
    ],
    hints=[
        "The root splits people in two by age. Each half is then asked one question of its own.",
        "Write an `if` and an `else` for the age. Inside each, write another pair for that side's "
        "question. That makes four places to return from, one for each leaf.",
        "Copy each comparison just as it is drawn, with `>=`. `smoker` is text, so compare it "
        "with a word in quotes.",
    ],
)
