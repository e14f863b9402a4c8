"""Opening a workspace in JupyterLab."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from fermi_edu.explorers.framework.connection import SERVER_OPTION
from fermi_edu.programs import put_own_programs_on_path

_NEWS = "@jupyterlab/apputils-extension:announcements"
# Fifty lines of log would bury what `start` has said, and formgrader warns that a workspace is not a class folder.
_QUIET = [
    "--log-level=WARN",
    "--LabApp.log_level=WARN",
    "--ServerApp.jpserver_extensions=nbgrader.server_extensions.formgrader=False",
]


def open_jupyterlab(workspace: Path, page: str) -> None:
    """Serve the workspace until the learner stops it, showing `page` first."""
    put_own_programs_on_path()
    os.chdir(workspace)
    arguments = [f"--LabApp.default_url=/lab/tree/{quote(page)}", SERVER_OPTION, *_QUIET]
    arguments += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.initialize_server(arguments, tornado_settings={"page_config_hook": _without_news}).start()


def _without_news(_handler: object, config: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's offer of news would cover a corner of the first page."""
    return config | {"disabledExtensions": [*config["disabledExtensions"], _NEWS]}
