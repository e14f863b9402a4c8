"""Where commands print."""

from collections.abc import Sequence

from rich.console import Console

# Markup is off so that a file name or a student's id with [brackets] stays text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_list(title: str, lines: Sequence[str], most: int | None = None) -> None:
    """A heading, a count and the lines, or nothing if there are none."""
    if not lines:
        return
    out.print(f"\n{title} ({len(lines)}):", style="bold")
    for line in lines[:most]:
        # File names and errors are the student's text, which must not steer the terminal.
        print(" ", "".join(character if character.isprintable() else "?" for character in line), file=out.file)
    if most and len(lines) > most:
        out.print(f"  and {len(lines) - most} more, which `fermi-edu report` lists")
