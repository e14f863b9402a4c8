"""Python's share of each explorer's redraw, wherever a learner can take its controls. Prints a Markdown table.

explorers.py times the whole trip through JupyterLab, but only near the starting values.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from fermi_edu.explorers.framework.catalogue import explorers_in, module_names

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.controls import anywhere, corners


def redraws(make):
    """Milliseconds and characters of HTML, for the corners and for 200 random settings with a button pressed."""
    explorer, rng = make(), random.Random(7)
    explorer.view().html()
    scattered = [{name: anywhere(control, rng) for name, control in explorer.controls.items()} for _ in range(200)]
    for setting in [*corners(explorer, 32), *scattered]:
        began = time.process_time()
        explorer.set(**setting)
        if len(explorer.buttons) > 1:
            explorer.press(rng.choice(explorer.buttons[:-1]).label)
        size = len(explorer.view().html())
        yield 1000 * (time.process_time() - began), size


def main():
    print("| Explorer | Median, ms | Slowest, ms | Largest picture, kB |\n|---|--:|--:|--:|")
    for make in (make for module in module_names() for make in explorers_in(module)):
        times, sizes = zip(*redraws(make), strict=True)
        print(f"| `{make.__name__}` | {statistics.median(times):.1f} | {max(times):.1f} | {max(sizes) / 1000:.0f} |")


if __name__ == "__main__":
    main()
