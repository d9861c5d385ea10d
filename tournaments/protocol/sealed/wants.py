"""The work that the centre asks for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tournaments.protocol.sealed.history import COMBINED, Missing, Solution, View
from tournaments.protocol.sealed.replies import Gap, Reply, Work
from tournaments.protocol.sealed.spec import Spec


@dataclass(frozen=True, slots=True)
class Want:
    key: str
    work: Work
    seat: str
    # Nothing changes until every reply of a wave is in.
    wave: str
    solutions: Mapping[str, Solution] = field(default_factory=dict)
    context: Mapping[str, Any] = field(default_factory=dict)
    # For a match: its id, and the seats that must carry it.
    match: str = ""
    panel: Sequence[str] = ()
    heat: bool = False
    shown: Mapping[str, Any] = field(default_factory=dict)  # whatever else its request holds
    names: Mapping[str, str] = field(default_factory=dict)  # what readers call `a` and `b`

    def brief(self) -> dict[str, Any]:
        """Everything that the neuron may see of the run. Authors are not part of it."""
        shown = {role: solution.shown() for role, solution in self.solutions.items()}
        return {**shown, **self.shown, "context": dict(self.context)}


Source = Callable[[Want], Reply | None]


class Waiting(Exception):
    """The replies go no further than this."""


def optional(key: str) -> bool:
    """Whether the result stands without this work, so that a run never pauses for it."""
    return key.startswith(("combine/", "map/", f"judge/{COMBINED}/"))


class Ledger:
    """Looks replies up, and keeps the list of those still wanted."""

    def __init__(self, source: Source, view: View) -> None:
        self.source, self.view = source, view
        self.wanted: list[Want] = []

    def wave(self, wants: Sequence[Want]) -> list[Reply] | None:
        """All of the replies or none, so that the order of arrival cannot matter."""
        replies = [self.source(want) for want in wants]
        present = [reply for reply in replies if reply is not None]
        if len(present) < len(wants):
            self.wanted += [w for w, reply in zip(wants, replies, strict=True) if reply is None]
            return None
        for want, reply in zip(wants, present, strict=True):
            if isinstance(reply, Gap) and reply.gap != "declined":
                self.note(want, reply)
        return present

    def insist(self, wants: Sequence[Want]) -> list[Reply]:
        """As `wave`, where nothing else can go on meanwhile."""
        replies = self.wave(wants)
        if replies is None:
            raise Waiting
        return replies

    def note(self, want: Want, gap: Gap) -> None:
        what = (want.seat, want.work, gap.gap, gap.cause)
        for known in self.view.gaps:
            if (known.neuron, known.work, known.kind, known.cause) == what:
                known.count += 1
                return
        self.view.gaps.append(Missing(*what))


def shortfall(
    spec: Spec, want: Want, absent: Collection[str], declined: Collection[str]
) -> str | None:
    """Why no win would be possible without these seats. Failure must not pass for disagreement."""
    if optional(want.key):
        return None
    if want.work == "submit" and len(spec.seats) > 1:
        left = [s for s in spec.submitters if s.name not in absent and s.name not in declined]
        return "Fewer than two neurons are left to submit." if len(left) < 2 else None
    if want.match == "pair":
        return None if {*want.panel} - {*absent, *declined} else "No judge is left to calibrate."
    if want.work == "judge":
        panel = [s for s in spec.judges if s.name in want.panel and s.name not in declined]
        present = sum(seat.weight for seat in panel if seat.name not in absent)
        if 3 * present <= sum(seat.weight for seat in panel):
            return "Too few judges are left for any position to win a final."
        if len(panel) == 1 < len(want.panel):
            return "Only one judge has not declined, and one opinion is no Consensus."
    if want.work in ("review", "relate"):  # These go on even if every judge declines.
        asked = want.panel or [seat.name for seat in spec.judges]
        panel = [seat for seat in spec.judges if seat.name in asked and seat.name not in declined]
        present = sum(seat.weight for seat in panel if seat.name not in absent)
        share, job = (2, "refuse") if want.work == "review" else (3, "relate two findings")
        if panel and share * present <= sum(seat.weight for seat in panel):
            return f"Too few judges are left to be able to {job}."
    return None
