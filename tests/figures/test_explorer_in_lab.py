"""An explorer in real JupyterLab: live, and after the notebook is saved and opened again."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest

pytestmark = pytest.mark.browser

CELL = """\
from dtree_ref import Node
from dtree_ref.figures import draw_tree, explore

def draw(leaves, label):
    if leaves == 3:
        raise ValueError("three is a crowd")
    return draw_tree(Node(0, "x", None, {n: Node(label) for n in range(leaves)}))

explore(draw, leaves=range(1, 5), label=["yes", "no"])"""


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab that serves `tmp_path`, as a function of a path in it."""
    token, runtime = secrets.token_hex(), tmp_path / "jupyter_runtime"
    folders = {
        f"JUPYTER_{name.upper()}_DIR": str(tmp_path / f"jupyter_{name}")
        for name in ("config", "data", "runtime")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, *offline],
        cwd=tmp_path,
        env=os.environ | folders | {"JUPYTER_TOKEN": token},
    )
    try:
        while not (files := list(runtime.glob("jpserver-*-open.html"))):
            assert server.poll() is None
            time.sleep(0.2)
        url = json.loads(next(files[0].parent.glob("jpserver-*.json")).read_text())["url"]
        yield lambda path: f"{url}lab/tree/{path}?token={token}&reset"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def page():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def test_an_explorer_moves_and_leaves_a_still_picture(lab, page, tmp_path):
    from playwright.sync_api import expect

    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(book, tmp_path / "live.ipynb")
    page.goto(lab("live.ipynb"))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    command(page, "notebook:run-all-cells")
    pictures = page.locator(".jp-OutputArea img:visible")
    moving = page.locator(".dtree-explorer img")
    expect(moving).to_be_visible()
    expect(page.locator(".jp-RenderedImage img")).to_be_attached()
    expect(pictures).to_have_count(1)
    expect(page.locator(".dtree-still")).to_be_hidden()

    first = moving.get_attribute("src")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(moving).not_to_have_attribute("src", first)
    page.screenshot(path=tmp_path / "live.png")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(page.locator(".dtree-explorer")).to_contain_text("ValueError: three is a crowd")
    page.screenshot(path=tmp_path / "fault.png")
    command(page, "docmanager:save")

    # A copy is still trusted, and gets a new kernel. One changed by someone else is not trusted.
    saved = (tmp_path / "live.ipynb").read_text()
    (tmp_path / "trusted.ipynb").write_text(saved)
    (tmp_path / "untrusted.ipynb").write_text(saved.replace("a crowd", "too many"))
    for name, theme in ("trusted", "Dark"), ("untrusted", "Light"):
        command(page, "application:close-all")
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        command(page, "docmanager:open", path=f"{name}.ipynb")
        if name == "trusted":
            dead_widget = page.locator(".jp-OutputArea .jupyter-widgets")
            expect(dead_widget).to_be_attached()
            expect(dead_widget).to_be_hidden()
        expect(pictures).to_have_count(1)
        expect(page.locator(".dtree-still")).to_be_visible()
        shown = page.locator(".jp-OutputArea").inner_text()
        assert shown.strip() == "A still picture. Run this cell in JupyterLab to move it."
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        page.screenshot(path=tmp_path / f"{name}.png")
