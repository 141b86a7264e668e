"""Turn the replies from a student's process into marks. The verdicts are reached here."""

from collections import defaultdict
from dataclasses import replace

from autograder.checking import Question, Status, Verdict, judge
from autograder.checking.judging import judge_in_parts
from autograder.grading.files import printable
from autograder.grading.jobs import Reply, Step
from autograder.grading.master import Master, Slot, names_tested
from autograder.grading.matching import squeezed
from autograder.grading.planning import Plan, seed_for
from autograder.grading.rebuilding import Placed
from autograder.grading.results import NEEDS_MARKING, Kind, Mark

STOPPED = {
    "time": "ran for too long, and was stopped",
    "memory": "used too much memory, and was stopped",
    "disk": "wrote too much to disk, and was stopped",
    "threads": "started too many threads, and was stopped",
    "exit": "ended Python",
}
_LOST = "The file is damaged where this answer was."

Done = list[tuple[Step, Reply]]


def marks_of(plan: Plan, done: Done, lost: set[Slot], seed: int | None) -> list[Mark]:
    """In the master's order. An exception is a fault in one of our checks."""
    by_cell = defaultdict(list)
    for step, reply in done:
        by_cell[step.cell].append((step, reply))
    positions = {cell.slot: at for at, cell in enumerate(plan.cells)}
    marks = []
    for slot in (slot for slot in plan.master.slots if slot.points is not None):
        at = positions[slot]
        if slot.role == "test":
            mark = _test_mark(slot, at, by_cell[at], plan, seed)
            is_lost = not mark.credit and any(s.names & names_tested(slot.source) for s in lost)
        else:
            mark, is_lost = _written_mark(slot, plan.cells[at]), slot in lost
        if is_lost:
            mark = replace(mark, status=NEEDS_MARKING, credit=None, message=_LOST)
        marks.append(replace(mark, notebook=plan.master.name))
    return marks


def _written_mark(slot: Slot, cell: Placed) -> Mark:
    points = slot.points or 0.0
    if slot.role == "answer" and squeezed(cell.source) in ("", squeezed(slot.released)):
        return Mark(slot.id, slot.id, "written", points, Status.NOT_ATTEMPTED.value, 0.0)
    answer = cell.source if slot.role == "answer" else ""
    return Mark(slot.id, slot.id, "written", points, NEEDS_MARKING, None, answer=answer)


def _test_mark(slot: Slot, at: int, done: Done, plan: Plan, seed: int | None) -> Mark:
    """A cell earns its worst part's credit. A part that was tried again earns its better try's."""
    tries = _tries(slot, done, plan.master, seed)
    parts = [max(verdicts, key=_merit) for verdicts in tries.values()]
    verdict = min(parts, key=_merit, default=Verdict(Status.RIGHT, "", credit=1.0))
    name = next(filter(None, tries), slot.id)
    if verdict.status is Status.NOT_ATTEMPTED or (name == slot.id and not verdict.credit):
        verdict = _syntax_error(name, slot, plan) or verdict
    fault = next((reply.fault for _, reply in done if reply.fault), "")
    mark = Mark(
        name,
        slot.id,
        _kind(name, plan.master),
        slot.points or 0.0,
        verdict.status.value,
        verdict.credit,
        printable(verdict.message),
        verdict.mistake,
        printable(verdict.advice),
        verdict.chosen,
        plan.answer_to(at),
    )
    if fault and verdict.credit < 1:
        message = f"{name}: the check itself failed on this answer, so a person will mark it."
        return replace(mark, status=NEEDS_MARKING, credit=None, message=message)
    return mark


def _tries(slot: Slot, done: Done, master: Master, seed: int | None) -> dict[str, list[Verdict]]:
    """A hidden step revises the verdict on the visible step before it."""
    tries: dict[str, list[Verdict]] = defaultdict(list)
    for index, (step, reply) in enumerate(done):
        verdicts = tries[step.name]
        if not step.hidden:
            verdicts.append(_verdict(slot, step, reply, master))
        elif step.kind == "test" or reply.stopped:
            whole = _verdict(slot, step, reply, master)
            if whole.credit or verdicts[-1].credit:  # where both fail, the visible says more
                verdicts[-1] = whole
        elif verdicts[-1].credit:
            reports = done[index - 1][1].value, reply.value
            item = master.items[step.name]
            verdicts[-1] = judge_in_parts(item, *reports, seed_for(step.name, seed))
    return tries


def _merit(verdict: Verdict) -> tuple[float, bool]:
    return verdict.credit, verdict.status is not Status.NOT_ATTEMPTED


def _kind(name: str, master: Master) -> Kind:
    if name not in master.items:
        return "test"
    return "question" if isinstance(master.items[name], Question) else "exercise"


def _verdict(slot: Slot, step: Step, reply: Reply, master: Master) -> Verdict:
    name = step.name or slot.id
    if reply.stopped:
        status = Status.TOO_SLOW if reply.stopped == "time" else Status.CRASHED
        return Verdict(status, f"{name}: this answer {STOPPED[reply.stopped]}.")
    if step.kind == "check":
        return judge(master.items[name], reply.value)
    if reply.error:
        return _failed_test(slot, step, reply)
    credit = _credit(reply.value, slot.points or 0.0)
    if credit == 1:
        return Verdict(Status.RIGHT, f"{name}: passed.", credit)
    return Verdict(Status.WRONG, f"{name}: earned {credit:.0%} of its points.", credit)


def _credit(value: str, points: float) -> float:
    """As in nbgrader, a test that ends with a number within its points earns that number."""
    try:
        earned = float(value)
    except ValueError:
        return 1.0
    return earned / points if 0 <= earned < points else 1.0


def _failed_test(slot: Slot, step: Step, reply: Reply) -> Verdict:
    kind = reply.error.partition(":")[0]
    if kind == "NotImplementedError":
        return Verdict(Status.NOT_ATTEMPTED, f"{slot.id}: not attempted.")
    status = Status.WRONG if kind == "AssertionError" else Status.CRASHED
    lines = {str(number): line.strip() for number, line in enumerate(step.python.split("\n"), 1)}
    if step.hidden:
        return Verdict(status, f"{slot.id}: failed a hidden test.")
    where = f" at\n\n    {lines[reply.line]}" if reply.line in lines else "."
    return Verdict(status, f"{slot.id}: failed{where}\n\n{reply.error}")


def _syntax_error(name: str, slot: Slot, plan: Plan) -> Verdict | None:
    names = names_tested(slot.source)
    for cell in plan.cells:
        if cell.answers and cell.answers.names & names and cell.code.error:
            return Verdict(Status.CRASHED, f"{name}: its cell does not run.\n\n{cell.code.error}")
    return None
