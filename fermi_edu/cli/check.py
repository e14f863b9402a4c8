"""`fermi-edu check`."""

from pathlib import Path
from typing import Annotated

import typer

from fermi_edu.cli.console import out

app = typer.Typer()

_NO_VERDICT = "This cell failed. To see why, choose Kernel ▸ Restart Kernel and Run All Cells."


@app.command(rich_help_panel="For students")
def check(
    notebook: Annotated[
        Path, typer.Argument(help="A notebook that you have saved: its path, or part of it, such as lab01.")
    ],
    hand_out: Annotated[
        Path | None, typer.Option(help="The untouched original, if it is your instructor's own.")
    ] = None,
) -> None:
    """Run a notebook from the top, as the grader will, and show how it does. The file is not changed."""
    from rich.table import Table

    from fermi_edu.grading.rehearse import rehearse
    from fermi_edu.notebooks.workspace import find_notebook

    notebook = find_notebook(notebook)
    out.print(f"Running {notebook} from the top. A cell that takes over a minute will be stopped.\n")
    result = rehearse(notebook, hand_out)
    table = Table("", "Question", "Points", "", box=None)
    for mark in result.marks:
        verdict, passed = result.verdicts.get(mark.cell, {}), mark.score == mark.points
        if verdict.get("provisional"):
            points, note = f"? of {mark.points:g}", "passes its visible check" if passed else verdict["hint"]
        else:
            points, note = f"{mark.score:g} of {mark.points:g}", verdict.get("hint", "")
        if not passed and "slip" in verdict:
            table.add_row("✗", verdict["question"], points, verdict["slip"])
        elif not passed and not verdict:
            table.add_row("✗", mark.cell, points, "" if mark.score else _NO_VERDICT)
        elif verdict.get("outcome") == "blank":
            table.add_row("○", verdict["question"], points, "not attempted", style="dim")
        else:
            table.add_row("✓" if passed else "✗", verdict.get("question", mark.cell), points, note)
    for name, (worth, answered) in result.written.items():
        table.add_row(
            "✎" if answered else "○", name, f"? of {worth:g}", "marked by hand" if answered else "not attempted"
        )
    out.print(table, soft_wrap=False)

    score, total = sum(mark.score for mark in result.marks), sum(mark.points for mark in result.marks)
    if any(verdict["provisional"] for verdict in result.verdicts.values()):
        ready = sum(mark.score == mark.points for mark in result.marks)
        out.print(f"\n{ready} of {len(result.marks)} answers pass their visible check.", style="bold")
        out.print(f"Hidden tests decide all {total:g} of their points, after you hand in.")
    else:
        out.print(f"\nScore: {score:g} of {total:g}", style="bold")
        if not result.verdicts:
            out.print("That is on the visible tests. Your instructor may have hidden ones too.")
    for heading, lines in (("The grader would repair this", result.repairs), ("Look at this", result.doubts)):
        for line in lines:
            out.print(f"{heading}: {line}", style="yellow")
    if not result.compared_with_hand_out:
        out.print("To find deleted or changed cells too, name the untouched original with --hand-out.")
