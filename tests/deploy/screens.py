"""The steps that people take in a hub's pages."""

import re

from playwright.sync_api import expect

from tests.browser import PATIENCE_MS


def expose_lab(site, name):
    """Let tests call JupyterLab's commands, through this student's own Jupyter settings."""
    settings = site.home(name) / ".jupyter/jupyter_server_config.json"
    settings.write_text('{"LabApp": {"expose_app_in_browser": true}}')
    settings.chmod(0o644)


def log_in(browser, site, name):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(site.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(site.passwords()[name])
    page.get_by_role("button", name="Sign in").click()
    return page


def nbgrader_menu(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    items = page.locator("#jp-mainmenu-nbgrader .lm-Menu-itemLabel:visible").all_inner_texts()
    page.keyboard.press("Escape")
    return items


def show_tab(page, title):
    page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel", has_text=title).first.click()


def formgrader(page):
    show_tab(page, "Formgrader")
    return page.frame_locator("#formgrader iframe")


def press_in_formgrader(page, column):
    """Press the lesson's button in a column of Manage Assignments, and return the log."""
    frame = formgrader(page)
    frame.get_by_role("link", name="Manage Assignments").click()
    frame.locator(f"td.{column} a").click()
    dialog = frame.locator(".modal:visible")
    expect(dialog.locator(".modal-title")).to_have_text(re.compile("Success|Error"))
    log = dialog.inner_text()
    assert log.lstrip("×\n ").startswith("Success"), log
    dialog.get_by_role("button", name="OK").click()
    return log


def assignments(page):
    show_tab(page, "Assignments")
    return page.locator("#nbgrader-assignment-list")


def validate(page):
    assignments(page).get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    result = dialog.inner_text()
    dialog.get_by_role("button", name="OK").click()
    return result


def mark_written(page, lesson, student, cell, points, comment):
    frame = formgrader(page)
    frame.get_by_role("link", name="Manage Students").click()
    frame.locator("tr", has_text=student).locator("td.name a").click()
    frame.get_by_role("link", name=lesson).click()
    frame.locator("td.name a", has_text=lesson.partition("_")[2]).click()
    for field, value in ((f"#{cell}", f"{points:g}"), (f"#{cell}-comment", comment)):
        page.wait_for_load_state("networkidle")
        frame.locator(field).fill(value)
        with page.expect_response(lambda reply: reply.request.method == "PUT" and reply.ok):
            frame.locator(field).blur()
    frame.get_by_role("link", name="Manual Grading").click()


def post(page, path):
    """What one of Formgrader's buttons sends."""
    token = next(c for c in page.context.cookies() if c["name"] == "_xsrf" and "user" in c["path"])
    address = page.url.partition(token["path"])[0] + token["path"] + path
    return page.request.post(address, headers={"X-XSRFToken": token["value"]}, timeout=0).json()


def read_feedback(page):
    panel = assignments(page)
    panel.locator("#refresh_assignments_list").click()
    expect(panel).to_contain_text("feedback available to fetch")
    panel.get_by_role("button", name="Fetch Feedback").click()
    panel.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text="entropy.html").dblclick()
    body = page.frame_locator(".jp-HTMLViewer iframe").locator("body")
    expect(body).to_contain_text("gini")
    return body.inner_text()
