"""A progress bar on standard error, drawn on a terminal only."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from clausula.runtime.progress import listening

_WIDTH = 20
_PATIENCE, _REDRAW = 1.0, 0.1


class Bar:
    """One line that is redrawn in place, and wiped at the end."""

    def __init__(self) -> None:
        self._length = 0

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._length:
            self._draw("")

    def show(self, share: float, label: str) -> None:
        if sys.stderr.isatty():
            self._draw(f"[{'#' * int(_WIDTH * min(share, 1)):.<{_WIDTH}}] {label}")

    def _draw(self, line: str) -> None:
        print(f"\r{line:<{self._length}}\r", end="", file=sys.stderr, flush=True)
        self._length = len(line)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show how far the library's steps have come, once they have taken long enough to wonder."""
    due = time.monotonic() + _PATIENCE

    def show(step: str, share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REDRAW
            bar.show(share, f"{share:4.0%} {step}")

    with Bar() as bar, listening(show):
        yield
