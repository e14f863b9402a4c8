"""Bayesian reasoning and Fermi estimation. Start with `import fermi_edu as fe`.

The names are those of `fermi_edu.bayes`, and `datasets`. They load on first use, so that a command that needs no maths
starts at once, and `fermi-edu doctor` can say when NumPy or SciPy is broken.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from fermi_edu import datasets as datasets
    from fermi_edu.bayes import *  # noqa: F403
else:

    def _load() -> dict[str, object]:
        bayes, datasets = _import_module("fermi_edu.bayes"), _import_module("fermi_edu.datasets")
        public = {name: getattr(bayes, name) for name in bayes.__all__} | {"datasets": datasets}
        globals().update(public, __all__=sorted(public))
        return globals()

    def __getattr__(name: str) -> object:
        # Tools such as unittest ask every module for private names, which is no reason to load anything.
        if (name.startswith("_") and name != "__all__") or name not in _load():
            raise AttributeError(f"module 'fermi_edu' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(_load())
