import pytest

from tests.reports.marked import graded_course


@pytest.fixture
def course(tmp_path):
    return graded_course(tmp_path / "course")
