"""A starved answer is not a waiting one."""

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
