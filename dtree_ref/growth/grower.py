"""The loop over levels."""

import numpy as np

from dtree_ref.growth.choosing import choose_questions
from dtree_ref.growth.level import Questions, ask, next_level, root_level
from dtree_ref.growth.runs import row_sums
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.table import Table
from dtree_ref.growth.trees import Asked, Made, lay_out


def grow_batch(
    table: Table, settings: Settings, seeds: np.ndarray, *, bootstrap: bool
) -> dict[str, np.ndarray]:
    """Grow a tree for each seed, side by side. The result is for `trees.join`."""
    level = root_level(table, seeds, bootstrap)
    roots = np.arange(len(seeds))
    made = [Made(roots, roots * 0 - 1, roots * 0, level.counts.astype(np.int32))]
    asked: list[Asked] = []
    n_made = len(roots)
    ids = trees = _is_open(level.counts, level.sizes, settings).nonzero()[0]
    level = level.subset(ids)

    while len(ids) and table.n_features:
        if len(asked) == settings.max_depth:
            break
        questions = choose_questions(table, level, settings)
        if len(keep := (questions.features >= 0).nonzero()[0]) < len(ids):
            if len(keep) == 0:
                break
            level, ids, trees = level.subset(keep), ids.take(keep), trees.take(keep)
            questions = Questions(*(part.take(keep) for part in questions))

        children = ask(table, level, questions)
        asked.append(Asked(ids, *questions, children.saw_blanks))
        real = (children.sizes >= settings.min_leaf).nonzero()[0]  # Rare values get no branch.
        parents, counts = children.parents.take(real), children.counts.take(real, axis=0)
        branches, sizes = children.branches.take(real), children.sizes.take(real)
        made.append(Made(trees.take(parents), ids.take(parents), branches, counts.astype(np.int32)))

        # Largest first, so that a block holds nodes that are best tallied in the same way.
        opened = _is_open(counts, sizes, settings).nonzero()[0]
        opened = opened.take(sizes.take(opened).argsort()[::-1])
        ids, trees = n_made + opened, made[-1].trees.take(opened)
        n_made += len(real)
        level = next_level(level, children, real.take(opened))
    return lay_out(made, asked)


def _is_open(counts: np.ndarray, sizes: np.ndarray, settings: Settings) -> np.ndarray:
    """Whether each node is large enough to split, and holds more than one class."""
    return (sizes >= settings.min_split) & (row_sums(counts * counts) < sizes * sizes)
