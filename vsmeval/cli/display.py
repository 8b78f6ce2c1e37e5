"""Progress and warnings for the command line."""

import functools

from vsmeval.report.progress import Bars


class Terminal(Bars):
    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.say(f"Warning: {message}")


@functools.cache
def terminal() -> Terminal:
    return Terminal()
