"""Progress on standard error: one line that changes on a terminal, and otherwise a line now and then."""

import sys
import time

_ERASE_LINE = "\r\033[K"
_SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, label: str, total: int, unit: str = "passes") -> None:
        self._unit = unit
        self._label = label
        self._total = total
        self._done = 0
        self._on_terminal = sys.stderr.isatty()
        self._start = self._last_shown = time.monotonic()

    def __enter__(self) -> "Progress":
        self._replace_line(f"{self._label}: 0 of {self._total} {self._unit}")
        return self

    def __exit__(self, *_: object) -> None:
        self._replace_line("")

    def advance(self) -> None:
        self._done += 1
        self._total = max(self._total, self._done)
        now = time.monotonic()
        minutes, seconds = divmod(round((now - self._start) * (self._total / self._done - 1)), 60)
        left = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        status = f"{self._label}: {self._done} of {self._total} {self._unit}, {left} left"
        self._replace_line(status)
        if not self._on_terminal and now - self._last_shown >= _SECONDS_BETWEEN_LINES:
            print(status, file=sys.stderr, flush=True)
            self._last_shown = now

    def _replace_line(self, text: str) -> None:
        if self._on_terminal:
            print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)
