"""Which of a job's steps to run next, and which replies to keep.

Code can remember a hidden input and repeat it. So hidden steps are sent only once every other step
has its reply, and from then on nothing is kept but what decides a mark.
"""

from dataclasses import dataclass, field, replace

from autograder.checking.report import finishes
from autograder.grading.jobs import Job, Reply, Step

ALL_SCRATCH_SECONDS = 3.0
_TELLING_ERRORS = ("", "AssertionError", "NotImplementedError")

Batch = list[tuple[int, Step]]  # each step with its position in the job


@dataclass
class Progress:
    job: Job
    hidden_can_wait: bool
    replies: dict[int, Reply] = field(default_factory=dict)
    finished: set[int] = field(default_factory=set)  # tests that have a reply, and culprits
    retried: set[int] = field(default_factory=set)
    seconds: float = 0.0
    scratch_seconds: float = 0.0
    sealed: bool = False  # every step that is not hidden has its reply

    def first_batch(self) -> Batch:
        """A fresh process needs the earlier statements again, but not the earlier tests."""
        has_time = self.scratch_seconds < ALL_SCRATCH_SECONDS
        left = [(at, step) for at, step in self._left() if has_time or step.kind != "scratch"]
        if self.sealed:
            last = max(at for at, _ in self.hidden_left())
            return [(at, step) for at, step in left if at <= last]
        return [
            (at, Step("keep", step.cell) if step.hidden else step)
            for at, step in left
            if self.hidden_can_wait or not step.hidden
        ]

    def hidden_left(self) -> Batch:
        return [(at, step) for at, step in self._left() if step.hidden]

    def seal(self) -> None:
        """An answer that has lost its marks already is spared its hidden step."""
        self.sealed = True
        for at, step in self.hidden_left():
            visible = self.replies[at - 1]
            crashed = step.kind == "check" and not finishes(visible.value, step.ordinary)
            if crashed or visible.stopped == "time":
                self.replies[at] = Reply(stopped=visible.stopped)
                self.finished.add(at)

    def note(self, position: int, step: Step, reply: Reply, is_culprit: bool) -> None:
        if step.kind == "keep":
            self.hidden_can_wait &= not is_culprit
            return
        # Earlier scratch work may have filled the disk or the memory, or broken something.
        may_be_blameless = step.kind != "scratch" and (
            reply.fault or reply.stopped not in ("", "time")
        )
        if may_be_blameless and position not in self.retried:
            self.retried.add(position)
            self.scratch_seconds = ALL_SCRATCH_SECONDS
            return
        if step.hidden:
            self.replies[position] = _wordless(reply)
        elif not self.sealed:
            self.replies[position] = reply
        if is_culprit or step.is_graded:
            self.finished.add(position)
        if is_culprit and step.kind == "scratch":
            self.scratch_seconds += ALL_SCRATCH_SECONDS / 10

    def _left(self) -> Batch:
        return [(at, step) for at, step in enumerate(self.job.steps) if at not in self.finished]


def _wordless(reply: Reply) -> Reply:
    kind = reply.error.partition(":")[0] or reply.error
    error = kind if kind in _TELLING_ERRORS else "Exception"
    fault = "an error on a hidden case" if reply.fault else ""
    return replace(reply, printed="", line="", error=error, fault=fault)
