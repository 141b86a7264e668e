"""Judge the letter or number given to a question."""

from typing import Any

from autograder.checking import wording
from autograder.checking.compare import is_number
from autograder.checking.declaration import Question
from autograder.checking.plain import Unusable
from autograder.checking.report import Report
from autograder.checking.showing import show
from autograder.checking.verdict import Status, Verdict


def judge_question(question: Question, report: Report) -> Verdict:
    name = question.name
    wants_letter = isinstance(question.right, str)
    form = 'the letter of one option, in quotes, such as "a"' if wants_letter else "a number"
    given = report.outcomes[0].returned if report.outcomes else None
    if given in (None, "", Unusable("...")):
        advice = f"In the cell above, replace the dots with {form}. Then run that cell."
        return Verdict(Status.NOT_ATTEMPTED, wording.paragraphs(f"{name}: not answered.", advice))

    answer = _as_letter(question, given) if wants_letter else _as_number(given)
    if answer is None:
        advice = f"You gave {show(given)}. This question takes {form}."
        return Verdict(Status.WRONG, wording.paragraphs(f"{name}: not yet.", advice))

    chosen = answer if isinstance(answer, str) else f"{answer:g}"
    if _matches(question, answer, question.right):
        message = wording.paragraphs(f"{name}: right.", question.why)
        return Verdict(Status.RIGHT, message, credit=1.0, chosen=chosen)
    known = next((key for key in question.wrong if _matches(question, answer, key)), None)
    advice = question.nudge if known is None else question.wrong[known]
    return Verdict(
        Status.WRONG,
        wording.paragraphs(f"{name}: not {chosen}.", advice),
        mistake=None if known is None else f"chose_{known}",
        advice=advice,
        chosen=chosen,
    )


def _as_letter(question: Question, given: Any) -> str | None:
    letter = given.strip(" ().").lower() if isinstance(given, str) else None
    return letter if letter in (question.right, *question.wrong) else None


def _as_number(given: Any) -> float | None:
    if isinstance(given, bool) or not (is_number(given) or isinstance(given, str)):
        return None
    try:
        return float(given)
    except ValueError:
        return None


def _matches(question: Question, answer: str | float, key: str | float) -> bool:
    if isinstance(answer, str) or isinstance(key, str):
        return answer == key
    return abs(answer - key) <= question.tolerance + 1e-12
