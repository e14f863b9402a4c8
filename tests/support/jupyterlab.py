"""Drive a real JupyterLab in headless Chromium.

    with jupyterlab(folder) as lab, browser() as chromium, open_notebook(chromium, lab, "a.ipynb") as page:
        run_all(page)
        assert not problems(page)

To look at a notebook as its reader will: `python tests/support/jupyterlab.py NOTEBOOK.ipynb OUTDIR [--dark]`.
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from fermi_edu.programs import put_own_programs_on_path

PATIENCE = 120  # seconds; reached only when something is broken, however busy the machine
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise the cells that are off the screen are missing from the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


@dataclass(frozen=True)
class Lab:
    """A running JupyterLab."""

    url: str
    token: str
    folder: Path


def chromium_path():
    """Chromium from PATH. Without one the test is skipped, except in CI, where it fails."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("this needs Chromium, and there is none on PATH")


@contextmanager
def browser():
    """Headless Chromium."""
    path = chromium_path()
    with sync_playwright() as playwright:
        # nbgrader's pages ask a public host for MathJax, and a test must not.
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        chromium = playwright.chromium.launch(executable_path=path, args=[loopback_only])
        try:
            yield chromium
        finally:
            chromium.close()


@contextmanager
def jupyterlab(folder, *options, env=None):
    """Serve a folder on loopback, with its own settings. `options` add to its command, `env` to its environment."""
    chromium_path()
    put_own_programs_on_path()
    with tempfile.TemporaryDirectory(prefix="jupyterlab-", ignore_cleanup_errors=True) as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        for plugin, settings in SETTINGS.items():
            file = home / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings))
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        environment = os.environ | {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0", "--allow-root"]
        command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False", *options]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, env=environment | (env or {}), stdout=log, stderr=log)
        try:
            yield Lab(_address(server, home), token, Path(folder))
        finally:
            server.terminate()
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()


def _address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        log = (home / "log").read_text()
        if "is running at" in log:
            (info,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
            return json.loads(info.read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


@contextmanager
def open_notebook(chromium, lab, path, *, dark=False, width=1200, height=900):
    """A playwright page with one notebook, by its path within the lab's folder, open and its kernel ready."""
    page = chromium.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE * 1000)
    try:
        # A new workspace each time, so that no tab of an earlier page comes back.
        page.goto(f"{lab.url}lab/workspaces/{secrets.token_hex(4)}/tree/{quote(str(path))}?token={lab.token}")
        wait_for_kernel(page)
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        set_theme(page, dark=dark)
        yield page
        page.evaluate(f"{NOTEBOOK}?.sessionContext?.shutdown()")
    finally:
        page.close()


def wait_for_kernel(page):
    page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def command(page, name, **arguments):
    """Run a JupyterLab command, such as "docmanager:save", and wait for it."""
    page.evaluate("async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }", [name, arguments])


def set_theme(page, *, dark):
    theme = "JupyterLab Dark" if dark else "JupyterLab Light"
    if page.evaluate("document.body.dataset.jpThemeName") != theme:
        command(page, "apputils:change-theme", theme=theme)
        page.locator(f"body[data-jp-theme-name='{theme}']").wait_for(state="attached")
        page.locator("#jupyterlab-splash").wait_for(state="detached")


def run_all(page):
    """Run every cell, and wait until the last has finished (or one has raised) and its widgets are drawn."""
    page.evaluate("() => { window.ran = false; jupyterapp.commands.execute('notebook:run-all-cells')"
                  ".finally(() => window.ran = true) }")  # fmt: skip
    page.wait_for_function("window.ran")
    wait_for_kernel(page)
    page.get_by_text("Loading widget...").first.wait_for(state="detached")
    page.evaluate(f"async () => {{ await {NOTEBOOK}.content.rendermime.latexTypesetter.mathDocument() }}")


def problems(page):
    """What a reader would see as broken: tracebacks, stderr, maths that did not typeset and widgets that failed."""
    kinds = {
        "error output": "[data-mime-type='application/vnd.jupyter.stderr'], [data-mime-type$='jupyter.error']",
        "MathJax error": "mjx-merror, mjx-mtext[style*='color: red']",
        "widget error": ".jupyter-widgets-error-widget, .jp-OutputArea-output:text('Error displaying widget')",
    }
    describe = "e => (e.innerText || e.closest('mjx-container')?.textContent || '').trim().slice(-600)"
    # Maths with an unclosed brace or dollar sign is no error to MathJax: it is left as it was typed.
    untypeset = page.locator(".jp-Notebook .jp-RenderedMarkdown").evaluate_all(
        r"""cells => cells.flatMap(cell => {
            const prose = cell.cloneNode(true);
            prose.querySelectorAll('code, pre, mjx-container').forEach(e => e.remove());
            return prose.textContent.match(/.{0,30}(\\[a-zA-Z]{2,}|\$\$|[_^]\{).{0,30}/g) ?? [];
        })"""
    )
    return [f"MathJax left as text: {text}" for text in untypeset] + [
        f"{kind}: {element.get_attribute('data-mjx-error') or element.evaluate(describe)}"
        for kind, selector in kinds.items()
        for element in page.locator(".jp-Notebook").locator(selector).all()
    ]


def screenshot(page, file):
    """Save the screen as it is."""
    page.screenshot(path=file, animations="disabled")


def screenshots(page, folder, stem):
    """Save the whole notebook as screen-sized pictures that overlap a little, and return their paths."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    scroller = page.locator(".jp-Notebook .jp-WindowedPanel-outer").first
    bottom = "e => e.querySelector('.jp-WindowedPanel-viewport').scrollHeight"
    files, top = [], 0
    while not files or top + 60 < scroller.evaluate(bottom):
        scroller.evaluate("(e, top) => e.scrollTo({top, behavior: 'instant'})", top)
        page.wait_for_timeout(200)
        files.append(Path(folder) / f"{stem}-{len(files) + 1:02}.png")
        screenshot(page, files[-1])
        top += scroller.evaluate("e => e.clientHeight") - 60
    return files


def write_notebook(file, *cells):
    """A notebook of these code cells."""
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=metadata), file)


def main():
    parser = argparse.ArgumentParser(description="Run a notebook in JupyterLab and photograph it. It is not changed.")
    parser.add_argument("notebook", type=Path)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    args = parser.parse_args()
    if not args.notebook.is_file():
        parser.error(f"there is no file {args.notebook}")
    with (
        jupyterlab(args.notebook.resolve().parent) as lab,
        browser() as chromium,
        open_notebook(chromium, lab, args.notebook.name, dark=args.dark, width=1100, height=1400) as page,
    ):
        run_all(page)
        print(*screenshots(page, args.outdir, args.notebook.stem + "-dark" * args.dark), sep="\n")
        found = problems(page)
    print(*found or ["No error outputs and no MathJax errors."], sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
