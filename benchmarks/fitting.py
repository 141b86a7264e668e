"""Compare fit, predict and memory with scikit-learn, and print Markdown tables.

python -m benchmarks.fitting                    # everything
python -m benchmarks.fitting census wide --criterion gini --part one-job
"""

import argparse
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import joblib

from benchmarks.measuring import Clock, Trial, add_clock_option, measure
from benchmarks.report import duration, print_header, print_machine, print_row
from benchmarks.tables import SHAPES

LIBRARIES = "dtree_ref", "scikit-learn"
PARTS = "one-job", "two-jobs", "ydf"
# Unless tables are named, the later parts use only these.
SHORT_LIST = ["medium", "wide", "letters", "ratings", "census"]


def one_job(tables: dict[str, Path], criteria: list[str], clock: Clock) -> None:
    for criterion in criteria:
        print_header(
            f"One job, {criterion}",
            ["Table", "Model", "Fit", "scikit-learn", "Fit speed", "Predict speed", "Memory, MB"],
        )
        fits, predictions = [], []
        for name, table in tables.items():
            for n_trees in None, SHAPES[name].n_trees:
                ours, theirs = (
                    measure(Trial(lib, table, criterion, n_trees, 1, clock)) for lib in LIBRARIES
                )
                fits.append(theirs.fit / ours.fit)
                predictions.append(theirs.predict / ours.predict)
                print_row(
                    f"{name}: {SHAPES[name].about}" if n_trees is None else "",
                    "tree" if n_trees is None else f"{n_trees} trees",
                    duration(ours.fit),
                    duration(theirs.fit),
                    _ratio(fits[-1], goal=1.5),
                    _ratio(predictions[-1], goal=0.7),
                    f"{ours.megabytes:.0f} / {theirs.megabytes:.0f}",
                )
        means = (f"{geometric_mean(ratios):.2f}×" for ratios in (fits, predictions))
        print_row("Geometric mean", "", "", "", *means, "")


def two_jobs(tables: dict[str, Path]) -> None:
    print_header(
        "Two jobs, entropy", ["Table", "Trees", "Fit", "scikit-learn", "Fit speed", "Predict speed"]
    )
    for name, table in tables.items():
        n_trees = 2 * SHAPES[name].n_trees
        ours, theirs = (measure(Trial(lib, table, "entropy", n_trees, 2)) for lib in LIBRARIES)
        fit, predict = (
            _ratio(theirs.fit / ours.fit, 1.5),
            _ratio(theirs.predict / ours.predict, 0.7),
        )
        print_row(name, n_trees, duration(ours.fit), duration(theirs.fit), fit, predict)


def against_ydf(tables: dict[str, Path], clock: Clock) -> None:
    if find_spec("ydf") is None:
        print("\nYDF is not installed. To compare with it, run: pip install ydf")
        return
    print_header(
        "YDF, one job, entropy", ["Table", "Trees", "Fit", "YDF", "Fit speed", "Predict speed"]
    )
    for name, table in tables.items():
        n_trees = SHAPES[name].n_trees
        ours, theirs = (
            measure(Trial(lib, table, "entropy", n_trees, 1, clock)) for lib in ("dtree_ref", "ydf")
        )
        fit, predict = _ratio(theirs.fit / ours.fit, 1), _ratio(theirs.predict / ours.predict, 1)
        print_row(name, n_trees, duration(ours.fit), duration(theirs.fit), fit, predict)


def _ratio(ratio: float, goal: float) -> str:
    return f"{ratio:.2f}×" if ratio >= goal else f"**{ratio:.2f}×**"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(SHAPES)}")
    parser.add_argument("--criterion", choices=["entropy", "gini"], action="append")
    parser.add_argument("--part", choices=PARTS, action="append")
    add_clock_option(parser)
    options = parser.parse_args()
    if unknown := set(options.tables) - set(SHAPES):
        parser.error(f"no table is named {unknown.pop()}. Choose from: {', '.join(SHAPES)}")

    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        tables = {name: Path(folder, name) for name in options.tables or SHAPES}
        for name, path in tables.items():
            joblib.dump(SHAPES[name].make(), path)
        fewer = {name: tables[name] for name in options.tables or SHORT_LIST}
        parts = options.part or PARTS
        if "one-job" in parts:
            one_job(tables, options.criterion or ["entropy", "gini"], options.clock)
        if "two-jobs" in parts:
            two_jobs(fewer)
        if "ydf" in parts:
            against_ydf(fewer, options.clock)


if __name__ == "__main__":
    main()
