"""Teaching a room: plans cut from the course, the live board, and a check-up of a participant's machine."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["join", "leave"]

if TYPE_CHECKING:
    from fermi_edu.workshop.client import join, leave
else:

    def __getattr__(name: str) -> object:
        """The client needs NumPy, and `doctor` must load without it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("fermi_edu.workshop.client"), name)
