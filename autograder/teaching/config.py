"""The settings that a course's nbgrader_config.py takes from us."""

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from autograder.grading.stubs import ClearAnswers


def configure(c: Config) -> None:
    """Settings that follow this call in the file take precedence."""
    c.Autograde.exporter_class = "autograder.teaching.autograde_hook.ConfinedGrading"
    c.GenerateFeedback.exporter_class = "autograder.teaching.pages.hooks.FeedbackPages"
    c.ExchangeFactory.release_feedback = "autograder.teaching.pages.hooks.ReleasePages"
    c.GenerateAssignment.preprocessors = [
        ClearAnswers if step is ClearSolutions else step
        for step in GenerateAssignment.class_traits()["preprocessors"].default()
    ]
