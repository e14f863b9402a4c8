"""The week as a learner and an instructor meet it in JupyterLab."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_notebook
from playwright.sync_api import expect
from support.command import fermi_edu, run_module
from support.jupyterlab import (
    PATIENCE,
    browser,
    command,
    jupyterlab,
    open_notebook,
    problems,
    run_all,
)

from fermi_edu.notebooks.build import KERNEL
from fermi_edu.notebooks.workspace import refresh

NAME, LAB = "assignment02-conjugate-models", "labs/lab02_normal_normal.ipynb"
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def chromium():
    with browser() as running:
        yield running


def test_start_opens_the_welcome_page(chromium, tmp_path):
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    (tmp_path / "JUPYTER_CONFIG_DIR/jupyter_server_config.py").write_text(
        "c.ServerApp.port = 0\nc.LabApp.open_browser = False\nc.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\nc.LabApp.extension_manager = 'readonly'"
    )
    start = [sys.executable, "-m", "fermi_edu", "start"]
    with subprocess.Popen(start, cwd=tmp_path, env=os.environ | private, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://127\S+token=\S+", line)))
            page = chromium.new_page()
            page.goto(address)
            expect(page.locator(".jp-Notebook h1").first).to_contain_text("Welcome")
            assert "announcements" in page.locator("#jupyter-config-data").text_content()
        finally:
            server.terminate()
            server.communicate()


def test_a_lab_is_not_work_until_typed_in_and_explains_a_wrong_answer(chromium, tmp_path):
    fermi_edu("start", tmp_path, "--no-launch", cwd=tmp_path)
    with jupyterlab(tmp_path) as lab, open_notebook(chromium, lab, LAB) as page:
        command(page, "docmanager:save")
        assert "language_info" in (tmp_path / LAB).read_text(encoding="utf-8")
        opened = shutil.copytree(tmp_path, tmp_path / "opened")
        assert refresh(opened, {LAB: new_notebook(metadata={"kernelspec": KERNEL})}).updated == [LAB]

        page.locator(".cm-content", has_text="def posterior_sd").fill(
            "def posterior_sd(tau, sigma, n): return 1 / (1 / tau**2 + n / sigma**2)"
        )
        run_all(page)
        assert problems(page) == []
        box = page.get_by_role("status").filter(has_text="That is the posterior variance")
        expect(box).to_contain_text("posterior_sd(12, 15, 20)")
        second_hint = box.get_by_text("Hint 2 of 2")
        expect(second_hint).to_be_hidden()
        box.get_by_text("Hint 1 of 2").click()
        expect(second_hint).to_be_visible()
        box.get_by_role("link").click()
        expect(page.locator(".lm-TabBar-tab.lm-mod-current", has_text="04-conjugate-models")).to_be_visible()


def test_the_assignment_list_validate_and_formgrader_work(chromium, tmp_path):
    fermi_edu("demo", "class", "--students", 2, cwd=tmp_path)
    folder = tmp_path / "class"
    run_module("nbgrader", "release_assignment", NAME, cwd=folder)
    solved = f"submitted/simulated-1/{NAME}/{NAME}.ipynb"
    with jupyterlab(folder) as lab, open_notebook(chromium, lab, solved) as page:
        page.get_by_role("button", name="Validate").click()
        expect(page.locator(".jp-Dialog")).to_contain_text("Success!")
        page.locator(".jp-Dialog").get_by_role("button").last.click()

        command(page, "nbgrader:open-assignment-list")
        page.get_by_role("button", name="Fetch", exact=True).click()
        page.get_by_role("button", name="Submit", exact=True).click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text(NAME)

        marker = chromium.new_page(storage_state=page.context.storage_state())
        marker.goto(f"{lab.url}formgrader/api/submitted_notebooks/{NAME}/{NAME}")
        first = min(marker.evaluate("JSON.parse(document.body.innerText)"), key=lambda row: row["student"])
        assert (first["score"], first["max_score"], first["needs_manual_grade"]) == (25, 30, True)
        marker.goto(f"{lab.url}formgrader/submissions/{first['id']}/")
        expect(marker.locator("body")).to_contain_text("Says that the priors are worth")
        # The page fills in the automatic scores once it is ready to save a manual one.
        expect(marker.locator("#beta_update_check")).to_have_attribute("placeholder", "2")
        with marker.expect_response(lambda response: response.request.method == "PUT"):
            marker.locator("#prior_explained").fill("3")
            marker.keyboard.press("Tab")
        marker.goto(f"{lab.url}formgrader/api/submitted_notebooks/{NAME}/{NAME}")
        assert max(row["score"] for row in marker.evaluate("JSON.parse(document.body.innerText)")) == 28
