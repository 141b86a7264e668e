"""Pictures of how mixed a group is."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dtree_ref.figures.controls import Slider
from dtree_ref.figures.explorer import explore
from dtree_ref.figures.style import (
    ACCENT,
    INK,
    MUTED,
    class_colours,
    class_markers,
    hide_axes,
    literal,
    new_figure,
)
from dtree_ref.impurity import class_counts

Measure = Callable[[np.ndarray], Any]
ACROSS = 5
BAG_SIZE = 10


def bag(apples: int = 0, oranges: int = 0, pears: int = 0) -> np.ndarray:
    """The labels of a bag of fruit.

    >>> bag(apples=2, oranges=1).tolist()
    ['apple', 'apple', 'orange']
    """
    return np.repeat(["apple", "orange", "pear"], [apples, oranges, pears])


def draw_bags(bags: Mapping[str, np.ndarray]) -> Figure:
    """Each bag under its title, with a mark for each label."""
    lines = -(-max(map(len, bags.values())) // ACROSS)
    figure, axes = new_figure(1, len(bags), (2.9 * len(bags), 1.2 + 0.4 * lines), squeeze=False)
    for ax, (title, labels) in zip(axes[0], bags.items(), strict=True):
        _paint_bag(ax, labels, lines)
        ax.set_title(literal(title), color=INK)
    return figure


def _paint_bag(ax: Axes, labels: np.ndarray, lines: int) -> None:
    hide_axes(ax)
    colours, markers = class_colours(labels), class_markers(labels)
    counts = class_counts(labels)
    for label in counts:
        line, place = np.divmod(np.flatnonzero(labels == label), ACROSS)
        ax.scatter(place, line, s=260, color=colours[label], marker=markers[label])
    words = ", ".join(f"{n} {label}{'s' * (n != 1)}" for label, n in counts.items())
    below = -(-len(labels) // ACROSS)
    ax.text((ACROSS - 1) / 2, below, literal(words), ha="center", va="center", color=INK)
    ax.set(xlim=(-1.3, ACROSS + 0.3), ylim=(lines + 0.6, -0.7))


def draw_surprise() -> Figure:
    """The surprise of a class against its share, with the first halvings marked."""
    figure, ax = new_figure(size=(6.5, 3.4))
    shares = np.geomspace(0.02, 1, 200)
    ax.plot(shares, -np.log2(shares), color=INK)
    for bits in range(1, 5):
        ax.plot(2.0**-bits, bits, "o", color=ACCENT)
        words = f"1/{2**bits}: {bits} bit{'s' * (bits > 1)}"
        ax.annotate(words, (2.0**-bits, bits), (8, 4), textcoords="offset points", color=ACCENT)
    ax.set(xlabel="share of the class", ylabel="surprise (bits)", xlim=(0, 1.02), ylim=(0, 5.7))
    ax.grid()
    return figure


def draw_mix(entropy: Measure, gini: Measure, apples: int, pears: int) -> Figure:
    """A bag beside the two measures of every bag that differs from it only in its apples."""
    figure, (left, right) = new_figure(1, 2, (9, 3.6), width_ratios=(2, 3))
    _paint_bag(left, bag(apples, BAG_SIZE - apples, pears), lines=4)
    mixes = [bag(n, BAG_SIZE - n, pears) for n in range(BAG_SIZE + 1)]
    for name, measure, colour, line in (
        ("entropy (bits)", entropy, ACCENT, "-"),
        ("Gini impurity", gini, MUTED, "--"),
    ):
        scores = [float(measure(labels)) for labels in mixes]
        right.plot(scores, line, marker=".", color=colour, label=f"{name}: {scores[apples]:z.3f}")
        right.plot(apples, scores[apples], "o", color=colour, markersize=11, clip_on=False)
    right.set(xlabel="apples", ylabel="how mixed", ylim=(0, 1.7), xticks=range(BAG_SIZE + 1))
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, frameon=False)
    right.grid()
    return figure


def explore_mix(entropy: Measure, gini: Measure) -> None:
    """Mix a bag, and watch the given measures."""
    explore(
        partial(draw_mix, entropy, gini),
        apples=Slider(range(BAG_SIZE + 1), start=9),
        pears=Slider(range(BAG_SIZE + 1), label="added pears"),
    )
