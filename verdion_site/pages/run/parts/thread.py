"""A run among its follow-ups: the turns before it, as its neurons got them, and the runs after."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tournaments.intake import follow_ups
from tournaments.models import Run, title_of
from tournaments.reports.sentences import gist

_MOST = 20


@dataclass
class Turn:
    asked: str
    reply: str = ""
    result: dict[str, Any] | None = None  # The last of a follow-up's turns has it, for its reply.
    run: Run | None = None

    @property
    def gist(self) -> str:
        if not self.result:
            return title_of(self.reply)
        won = self.result["solution"]
        if self.result["result"] == "consensus" and won:
            return gist(won)
        return f"{self.result['outcome']} {gist(won) if won else ''}"


def list_earlier(context: dict[str, Any], last: Run | None) -> dict[str, Any]:
    """Gives the turns so far. `last` is the run of the last turn, for a reader who may open it."""
    turns: list[Turn] = []
    for said in context.get("conversation", []):
        if said["role"] == "user":
            turns.append(Turn(said["text"]))
        elif turns:
            turns[-1].reply = said["text"]
        else:
            turns.append(Turn("", said["text"]))
    if earlier := context.get("earlier_result"):
        turns.append(Turn(earlier["task"], result=earlier))
    for turn in reversed(turns[-_MOST:]):
        turn.run, last = last, last and follow_ups.before(last)
    shown = {"turns": turns[-_MOST:], "left_out": max(0, len(turns) - _MOST)}
    return shown | {"instructions": context.get("instructions")}


def list_later(run: Run) -> list[dict[str, Any]]:
    """Follows each branch to its end. A run that starts another branch says what it follows."""
    shown, above = [], run
    for later in islice(_walk_later(run), _MOST):
        answer = title_of(later.answer) if later.ended else ""
        follows = later.follows_up if later.follows_up != above else None
        shown.append({"run": later, "gist": answer, "follows": follows})
        above = later
    return shown


def _walk_later(run: Run) -> Iterator[Run]:
    for later in run.follow_ups.select_related("task", "owner").order_by("pk")[:_MOST]:
        if not later.subject.get("first"):  # It checks the conclusion, and asks nothing new.
            yield later
            yield from _walk_later(later)
