"""A bar for a run that takes a while."""

import sys
import time

from . import v1


def is_watched() -> bool:
    """Whether a person is likely to see standard error: in a terminal, or in a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    """Call it with each state of a run. It appears after `patience` seconds, and then clears."""

    def __init__(self, patience: float) -> None:
        self._due = time.monotonic() + patience
        self._width = 0

    def __call__(self, run: v1.Run) -> None:
        if run.done and self._width > 0:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
        elif not run.done and time.monotonic() >= self._due:
            line = f"[{'#' * round(20 * run.progress):<20}] {run.progress:4.0%} {run.stage}"
            self._width = max(self._width, len(line))
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
