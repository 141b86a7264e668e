"""The memory that a class takes when everyone runs a lesson at once, on a real hub.

    sudo .venv/bin/python -m benchmarks.hub_memory [--students 20] [--lesson 01_entropy]

Sizes are proportional (PSS): a page that n processes share counts 1/n in each, so they add up.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from autograder.exercises import LESSONS
from tests.deploy.hubs import installed_course, scratch_site
from tests.deploy.visitors import Visitor
from tests.masters import master


def megabytes(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def run_lesson(student: Visitor, lesson: str) -> str:
    """Run the solved lesson in its own folder, and return the kernel, which is left running."""
    student.api("PUT", f"api/contents/{lesson}", json={"type": "directory"})
    kernel = student.start_kernel(lesson)
    cells = [cell.source for cell in master(lesson).cells if cell.cell_type == "code"]
    printed = student.run(kernel, *cells)
    assert "Raised " not in printed and "kernel died" not in printed, printed
    return kernel


def measure(count: int, lesson: str) -> None:
    names = [f"student{number:02}" for number in range(1, count + 1)]
    with installed_course(), scratch_site([lesson]) as site, ThreadPoolExecutor(count) as pool:
        site.succeed(*site.init_arguments(names), "--yes")
        site.start()
        started = time.monotonic()
        students = list(pool.map(lambda name: Visitor(site, name).arrive(), names))
        print(f"{count} students logged in at once in {time.monotonic() - started:.0f} s")
        print(f"  each, with no notebook open: {megabytes(site.processes(*names)) / count:.0f} MB")

        started, peak = time.monotonic(), 0.0
        runs = [pool.submit(run_lesson, s, lesson) for s in students]
        while not all(run.done() for run in runs):
            peak = max(peak, megabytes(site.processes(*names)))
            time.sleep(2)
        for run in runs:
            run.result()
        print(f"They ran {lesson} in {time.monotonic() - started:.0f} s")
        theirs = site.processes(*names)
        print(f"  each, at the end: {megabytes(theirs) / count:.0f} MB")
        print(f"  each, at the class's peak: {max(peak, megabytes(theirs)) / count:.0f} MB")
        seconds = sum(sum(process.cpu_times()[:4]) for process in theirs) / count
        print(f"  processor time for each, logging in included: {seconds:.0f} s")
        hub = psutil.Process(site.process.pid)
        own = [process for process in [hub, *hub.children(recursive=True)] if process not in theirs]
        print(f"The hub, its proxy and its services: {megabytes(own):.0f} MB")
        print("Each further lesson that a student runs and leaves open adds:")
        for other in LESSONS:
            before, student = megabytes(site.processes(names[0])), students[0]
            kernel = run_lesson(student, other)
            print(f"  {other}: {megabytes(site.processes(names[0])) - before:.0f} MB")
            student.api("DELETE", f"api/kernels/{kernel}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--lesson", default="01_entropy")
    arguments = parser.parse_args()
    measure(arguments.students, arguments.lesson)
