import shutil

import nbformat
import pytest

from autograder.errors import UserError
from autograder.exercises import LESSONS, names_in
from autograder.study.building import build
from autograder.study.folder import add_missing_lessons
from tests.masters import PROJECT, cell_named, master, notebook_path


def test_learning_again_keeps_work_and_adds_what_is_missing(tmp_path):
    assert add_missing_lessons(tmp_path) == list(LESSONS)
    worked = tmp_path / "01_entropy" / "entropy.ipynb"
    worked.write_text("mine, even if broken")
    shutil.rmtree(tmp_path / "03_thresholds")
    assert add_missing_lessons(tmp_path) == ["03_thresholds"]
    assert worked.read_text() == "mine, even if broken"


def test_a_file_in_the_folders_place_is_explained(tmp_path):
    (tmp_path / "taken").write_text("kept")
    with pytest.raises(UserError, match="cannot be put in"):
        add_missing_lessons(tmp_path / "taken")


def test_notebooks_match_their_masters():
    assert build(PROJECT, write=False) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_learners_notebook_holds_no_answer(lesson):
    path = notebook_path(lesson, "notebooks")
    notebook = nbformat.read(path, as_version=4)
    assert "SOLUTION" not in path.read_text(encoding="utf-8")
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for name in names_in(lesson):
        source = cell_named(notebook, name).source
        assert source != cell_named(master(lesson), name).source
        if name.startswith("q_"):
            assert source.startswith(f"{name} = ...") and "\n" not in source
        else:
            assert source.endswith("raise NotImplementedError()")
