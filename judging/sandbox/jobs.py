"""What both sandboxes take and give, and their caps."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import BaseModel

from judging.failures import Failure
from rings.errors import BadInput
from rings.text import storable
from tournaments.protocol.replies import CheckOutcome

CPU_SECONDS, WALL_SECONDS = 5, 30
MEMORY = 512_000_000
MAX_PRINTED = 200_000
SCRATCH = 16_000_000  # for the files that code writes
KEPT = 4_000  # characters of each of the output, the value and the error
AT_ONCE = 8


class Unavailable(Failure, BadInput):
    """The sandbox is at fault, and nothing is known of the code. Pages and commands say so too."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"The sandbox could not start. {cause}", permanent=True)


@dataclass(frozen=True)
class Job:
    text: str  # the JSON that `guest.main` reads
    files: dict[str, bytes]  # by their paths within the working folder


@dataclass(frozen=True)
class Ending:
    printed: str = ""
    told: list[str] = field(default_factory=list)  # lines of JSON from the guest
    cap: str = ""  # the one that stopped it
    fault: str = ""  # the sandbox's own last words


class Outcome(BaseModel):
    status: CheckOutcome = "failed"
    output: str = ""  # what was printed
    value: str | None = None  # the `repr` of a script's last expression, unless that is None
    error: str = ""  # a short traceback, the cap that was hit, or what the sandbox lacks
    tested: list[int] = []  # which of the blocks were run
    refused: bool = False  # The fault is the check's, whatever the solution.
    idle: bool = False  # No assertion ran.


class Told(Outcome):
    """The code could send facts too, so none is taken for well-formed."""

    up: bool = False
    ended: bool = False


def caps() -> dict[str, int]:
    sizes = {"memory": MEMORY, "printed": MAX_PRINTED, "scratch": SCRATCH}
    return {"cpu": CPU_SECONDS, "wall": WALL_SECONDS, **sizes}


def outcome_of(ending: Ending) -> Outcome:
    told = Told()
    for line in ending.told:
        with suppress(ValueError, RecursionError):
            facts = Told.model_validate(json.loads(line))
            told = told.model_copy(update=facts.model_dump(exclude_unset=True))
    if not told.up:
        raise Unavailable(ending.fault or ending.printed.strip() or _stopped(ending.cap))
    if ending.cap or not told.ended:
        told = Told(error=_stopped(ending.cap), tested=told.tested)
    error = re.sub(r"(?m)^MemoryError$", _stopped("memory"), told.error)
    kept = {"output": ends_of(ending.printed), "error": ends_of(error)}
    return Outcome.model_validate(dict(told) | kept | {"value": told.value and ends_of(told.value)})


def ends_of(text: str, most: int = KEPT) -> str:
    if len(text) > most:
        half = most // 2 - 25
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
    return storable(text)


def _stopped(cap: str) -> str:
    return {
        "time": f"TimeoutError: It was stopped at its cap of {CPU_SECONDS} s of processor time, "
        f"or {WALL_SECONDS} s in all.",
        "memory": f"MemoryError: It was stopped at its cap of {MEMORY // 10**6} MB.",
        "printed": f"It was stopped for printing over {MAX_PRINTED:,} characters.",
        "scratch": f"It was stopped for writing over {SCRATCH // 10**6} MB of files.",
        "stack": "RecursionError: It was stopped at the end of its stack.",
    }.get(cap, "It ended its process before it was done.")
