"""What happened in a Stack or Cluster, step by step. Pages, reports and exports only read it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from tournaments.protocol.phrases import Phrased
from tournaments.protocol.replies import Json


class Ruling(BaseModel):
    """The owner's word on a step that has stopped."""

    way: Literal["choose", "pass_on", "again"]
    position: str = ""
    note: str = ""


@dataclass
class Entry:
    """Something that happened at a step: a child run, or a ruling."""

    kind: str  # tournament, framing, review, reframing or ruling
    key: str
    other: str  # the step at the other end of a hand-off
    said: Json | None


@dataclass
class Step:
    id: str
    ring: str
    brief: Phrased
    needs: tuple[str, ...] = ()
    topic: str = ""
    why: Phrased = ""
    state: Literal["waiting", "working", "handing_over", "escalated", "disputed", "done"] = (
        "waiting"
    )
    trail: list[Entry] = field(default_factory=list)
    attempt: str = ""  # the key of its latest tournament, and of a ruling on that
    said: Json | None = None  # that tournament's
    solution: Json | None = None
    dissent: list[Json] = field(default_factory=list)
    refusals: dict[str, Json] = field(default_factory=dict)  # the latest, by step
    received: dict[str, Json] = field(default_factory=dict)  # hand-offs, by step
    returns: int = 0
    ruling: Ruling | None = None  # the one by which it is done

    @property
    def sent_back(self) -> str | None:
        """The note with which a person last sent it back."""
        said = [entry.said for entry in self.trail if entry.kind == "ruling" and entry.said]
        return next((each["note"] for each in reversed(said) if each["way"] == "again"), None)
