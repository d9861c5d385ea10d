"""Which replies a run can do without."""

from __future__ import annotations

from collections.abc import Collection

from tournaments.protocol.history import COMBINED
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want


def optional(key: str) -> bool:
    """Whether the result stands without this work, so that a run never pauses for it."""
    return key.startswith(("combine/", "map/", f"judge/{COMBINED}/"))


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
