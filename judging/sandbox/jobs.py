"""What both sandboxes take and give, and their caps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rings.text import storable
from tournaments.protocol.replies import CheckOutcome

CPU_SECONDS, WALL_SECONDS = 5, 30
MEMORY = 512_000_000
MAX_PRINTED = 200_000
SCRATCH = 16_000_000  # for the files that code writes
KEPT = 4_000  # characters of each of the output, the value and the error
AT_ONCE = 8
SOLUTION, MAIN = "solution.py", "main.py"
LACKS = "The sandbox lacks something that this code needs."
_FRAMES = 6

Value = Any  # whatever JSON can hold


@dataclass(frozen=True)
class Job:
    solution: str
    source: str
    inputs: dict[str, Value]
    folder: str

    def traceback(self, frames: Sequence[tuple[str, int]], error: str) -> str:
        """Each frame is SOLUTION or MAIN, with a line. The innermost comes last."""
        lines = {SOLUTION: self.solution.split("\n"), MAIN: self.source.split("\n")}
        shown = [
            f"{name}, line {number}: {lines[name][number - 1].strip()[:300]}"
            for name, number in dict.fromkeys(frames)
            if 0 < number <= len(lines.get(name, ()))
        ]
        if len(shown) > _FRAMES:
            shown[2 : 2 - _FRAMES] = ["…"]
        return "\n".join([*shown, error])


@dataclass(frozen=True)
class Outcome:
    status: CheckOutcome
    output: str = ""  # what was printed
    value: str | None = None  # the `repr` of the last expression, unless that is None
    error: str = ""  # a short traceback, the cap that was hit, or what the sandbox lacks
    in_solution: bool = False  # It ended before `source` began.

    def trimmed(self) -> Outcome:
        value = self.value and ends_of(self.value)
        return replace(self, output=ends_of(self.output), value=value, error=ends_of(self.error))


def ends_of(text: str, most: int = KEPT) -> str:
    if len(text) > most:
        half = most // 2 - 25
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
    return storable(text)


def too_slow() -> str:
    return (
        f"TimeoutError: It was stopped at its cap of {CPU_SECONDS} s of processor time, "
        f"or {WALL_SECONDS} s in all."
    )


def too_large() -> str:
    return f"MemoryError: It was stopped at its cap of {MEMORY // 10**6} MB."


def too_wordy() -> str:
    return f"It was stopped for printing over {MAX_PRINTED:,} characters."
