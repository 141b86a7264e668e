"""The mistakes of an answer that is right only for certain classes."""

from typing import Any

from autograder.checking import Mistake, Symptom, Trial, Trials


def classes_in(trial: Trial) -> set[Any]:
    """The distinct labels of a trial, which are its last argument."""
    return set(trial.args[-1].tolist())


def has_text(trial: Trial) -> bool:
    return any(isinstance(label, str) for label in classes_in(trial))


def right_only_for(*classes: Any) -> Symptom:
    """The answer is right on groups of these classes, and on hardly any others."""

    def shows(trials: Trials) -> bool:
        inside = [trial for trial in trials if classes_in(trial) <= set(classes)]
        outside = [trial for trial in trials if trial not in inside]
        # On two tiny groups, an answer that mixes up labels and counts can be right by chance.
        if len(inside) < 3 or any(trial.fault for trial in inside):
            return False
        many = [t for t in outside if len(classes_in(t)) > 2 and not has_text(t)]
        pairs = [trial for trial in outside if len(classes_in(trial)) == 2]
        text = [trial for trial in outside if has_text(trial)]
        return all(map(_mostly_wrong, (many, pairs, text)))

    return shows


def _mostly_wrong(trials: Trials) -> bool:
    return 2 * sum(trial.fault is not None for trial in trials) > len(trials)


def _labels_as_positions(trials: Trials) -> bool:
    counted_from_zero = [t for t in trials if classes_in(t) == set(range(len(classes_in(t))))]
    text = [trial for trial in trials if has_text(trial)]
    if not any(len(classes_in(trial)) > 2 for trial in counted_from_zero):
        return False
    return all(t.fault for t in text) and not any(t.fault for t in counted_from_zero)


NAMED_CLASSES = (
    Mistake(
        "assumes_zero_and_one",
        "Yours is right when the labels are 0 and 1, and goes wrong for other classes. Labels may "
        "be any text or integers, of any number of classes: let the group tell you which.",
        when=right_only_for(0, 1),
    ),
    Mistake(
        "assumes_yes_and_no",
        'Yours is right when the labels are "yes" and "no", and goes wrong for other classes. '
        "Your code should name no class: let the group tell you which there are.",
        when=right_only_for("yes", "no"),
    ),
)
NARROW_LABELS = (
    Mistake(
        "labels_as_positions",
        "Yours is right when the classes are numbered 0, 1, 2 and so on, and goes wrong on text. "
        "A label is only a name: it cannot serve as a position, as `np.bincount` or `range` need.",
        when=_labels_as_positions,
    ),
    *NAMED_CLASSES,
)
