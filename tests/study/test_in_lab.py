"""One exercise, done as a learner does it: in JupyterLab, in Chromium."""

import nbformat
import pytest

from autograder.kernels import kernels_can_encrypt
from tests.browser import command, run_cell, wait_for_kernel
from tests.masters import cell_named, model_answer

pytestmark = pytest.mark.browser

NATURAL_LOG = """\
def entropy(labels):
    return -sum(share * np.log(share) for share in class_shares(labels).values())"""


def test_a_learner_is_told_their_mistake_and_mends_it(lab, page, tmp_path):
    from playwright.sync_api import expect

    page.goto(lab())
    expect(page.locator(".lm-DockPanel-tabBar .lm-mod-current")).to_contain_text("start.ipynb")
    wait_for_kernel(page)
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    command(page, "docmanager:open", path="01_entropy/entropy.ipynb")
    expect(page.locator(".lm-DockPanel-tabBar .lm-mod-current")).to_contain_text("entropy.ipynb")
    wait_for_kernel(page)
    path = tmp_path / "01_entropy" / "entropy.ipynb"
    run_cell(page, next(c.id for c in nbformat.read(path, 4).cells if c.cell_type == "code"))

    expect(run_cell(page, "entropy_check")).to_contain_text("entropy: not attempted")
    run_cell(page, "entropy", NATURAL_LOG)
    verdict = run_cell(page, "entropy_check")
    expect(verdict).to_contain_text("0.693 times")
    expect(verdict).not_to_contain_text("Traceback")
    run_cell(page, "entropy", "def entropy(labels):\n    while True:\n        pass")
    expect(run_cell(page, "entropy_check")).to_contain_text("too slow")
    run_cell(page, "entropy", model_answer("01_entropy", "entropy"))
    expect(run_cell(page, "entropy_check")).to_contain_text("entropy: right")

    if kernels_can_encrypt():
        connections = list(tmp_path.glob(".jupyter/jupyter_runtime/kernel-*.json"))
        assert connections and all("curve_secretkey" in path.read_text() for path in connections)

    practice = run_cell(page, "practice")
    practice.get_by_placeholder("Your answer").fill("99")
    practice.get_by_role("button", name="Check", exact=True).click()
    expect(practice).to_contain_text("0 of 1 right first time")

    page.locator(".jp-NotebookPanel:visible").get_by_text("Validate", exact=True).click()
    report = page.locator(".jp-Dialog")
    expect(report).to_contain_text("gini: not attempted")
    expect(report).not_to_contain_text('check("entropy")')
    saved = cell_named(nbformat.read(path, 4), "entropy").source
    assert saved == model_answer("01_entropy", "entropy")
