"""The two ways a run can fail: a user's mistake (exit 2) and a failed check (exit 1)."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple


class Where(NamedTuple):
    """A line of a file, or with line 0 a whole file or a command-line option."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class CurvesmithError(Exception):
    exit_code: int

    def __init__(self, cause: str, where: Where | None = None) -> None:
        super().__init__(f"{where}: {cause}" if where else cause)


class InputError(CurvesmithError):
    """Bad input, or something missing from the machine."""

    exit_code = 2


class CheckError(CurvesmithError):
    """A proof, a group-law check or a test did not pass."""

    exit_code = 1


def quote(text: str) -> str:
    """A user's text made safe and short enough for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggest(word: str, known: Iterable[str]) -> str:
    """The tail of a message that offers the nearest known word, if one is near."""
    by_lower = {name.lower(): name for name in known}
    near = difflib.get_close_matches(word[:100].lower(), by_lower, n=1)
    return f"; did you mean {quote(by_lower[near[0]])}?" if near else ""
