"""An answer is charged for its own time alone."""

import gc
import time

import pytest

from autograder.checking import watchdog


def working():
    end = time.thread_time() + 0.4
    while time.thread_time() < end:
        pass
    yield


def sleeping():
    while True:
        time.sleep(0.01)
    yield


@pytest.mark.parametrize(("steps", "reason"), [(working, None), (sleeping, "waiting")])
def test_only_sleep_is_waiting(monkeypatch, steps, reason):
    monkeypatch.setattr(watchdog, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "_IDLE_SHARE", 100)  # as if the machine gave it next to nothing
    overrun = watchdog.watch(steps(), lambda frame: False)
    assert (overrun and overrun.reason) == reason


def test_an_answer_does_not_pay_for_a_sweep_of_the_whole_kernel():
    def allocating():
        for _ in [[] for _ in range(500_000)]:
            yield

    def note(phase, details):
        generations.add(details["generation"])

    gc.collect()
    generations, thresholds = set(), gc.get_threshold()
    gc.callbacks.append(note)
    try:
        watchdog.watch(allocating(), lambda frame: False)
    finally:
        gc.callbacks.remove(note)
    assert generations and 2 not in generations
    assert gc.get_threshold() == thresholds
