"""The loop over levels."""

import numpy as np

from dtree_ref.growth.choosing import choose_questions
from dtree_ref.growth.level import Level, root_level
from dtree_ref.growth.settings import Settings
from dtree_ref.growth.splitting import Questions, Split, split
from dtree_ref.growth.table import Table
from dtree_ref.growth.trees import Asked, Made, lay_out


def grow_batch(
    table: Table, settings: Settings, seeds: np.ndarray, *, bootstrap: bool
) -> dict[str, np.ndarray]:
    """Grow a tree for each seed, side by side. The result is for `trees.join`."""
    newest, roots = root_level(table, seeds, bootstrap), np.arange(len(seeds))
    narrow = np.min_scalar_type(table.n_rows)
    made = [
        Made(roots, np.full(len(roots), -1), roots * 0, newest.sizes, newest.counts.astype(narrow))
    ]
    asked: list[Asked] = []
    n_older = 0
    while len(asked) < settings.max_depth and len(opened := _open_nodes(newest, settings)):
        level = newest.subset(opened)
        questions = choose_questions(table, level, settings)
        if len(keep := (questions.features >= 0).nonzero()[0]) < len(opened):
            if len(keep) == 0:
                break
            level, opened = level.subset(keep), opened.take(keep)
            questions = Questions(*(part.take(keep) for part in questions))

        parts = split(table, level, questions, draws=settings.n_drawn < table.n_features)
        newest, parents, branches, saw_blanks = _drop_rare_values(parts, settings.min_leaf)
        asked.append(Asked(n_older + opened, *questions, saw_blanks))
        parents, trees = opened.take(parents), made[-1].trees
        counts = newest.counts.astype(narrow)
        made.append(Made(trees.take(parents), n_older + parents, branches, newest.sizes, counts))
        n_older += len(trees)
    return lay_out(made, asked)


def _open_nodes(level: Level, settings: Settings) -> np.ndarray:
    """The nodes that are mixed and large enough to split, so ordered that neighbours are alike."""
    nodes = ((level.n_classes > 1) & (level.sizes >= settings.min_split)).nonzero()[0]
    likeness = level.n_classes.take(nodes).astype(np.int64) << 32 | level.lengths.take(nodes)
    return nodes.take(likeness.argsort()[::-1])


def _drop_rare_values(parts: Split, min_leaf: int) -> Split:
    """A category's value with too few rows for a leaf gets no branch."""
    if min_leaf == 1 or parts.children.sizes.min() >= min_leaf:
        return parts
    kept = (parts.children.sizes >= min_leaf).nonzero()[0]
    parents, branches = parts.parents.take(kept), parts.branches.take(kept)
    return Split(parts.children.subset(kept), parents, branches, parts.saw_blanks)
