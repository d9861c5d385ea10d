"""Which replies a run can do without. A failure must never pass for disagreement."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from tournaments.protocol.replies import Gap, Reply
from tournaments.protocol.rules3.ring.votes import over_a_third
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want


def is_optional(spec: Spec, key: str, replies: Mapping[str, Reply]) -> bool:
    if key.startswith("submit/") and spec.reserves:
        drafts = (reply for each, reply in replies.items() if each.startswith("submit/"))
        return sum(isinstance(reply, Gap) for reply in drafts) < len(spec.reserves)
    return key.startswith(("combine/", "map/", "pool/", "relate/expected."))


def shortfall(
    spec: Spec, want: Want, absent: Collection[str], declined: Collection[str]
) -> str | None:
    if want.work == "submit" and len(spec.seats) > 1:
        authors = {seat.name for seat in (*spec.submitters, *spec.reserves)}
        left = authors - {*absent, *declined}
        return "Fewer than two neurons are left to submit." if len(left) < 2 else None
    if want.match == "pair":
        return None if {*want.panel} - {*absent, *declined} else "No judge is left to calibrate."
    asked = want.panel or [seat.name for seat in spec.judges]
    panel = [seat for seat in spec.seats if seat.name in asked and seat.name not in declined]
    total = sum(seat.weight for seat in panel)
    present = sum(seat.weight for seat in panel if seat.name not in absent)
    if want.work == "judge" and not over_a_third(present, total):
        return "Too few judges are left for any position to win a final."
    if want.work == "judge" and len(panel) == 1 < len(asked):
        return "Only one judge has not declined, and one opinion is no Consensus."
    # An examination, a hand-over's review and a gate go on even if every judge declines.
    if want.work == "examine" and panel and not over_a_third(present, total):
        return "Too few examiners are left to be able to refute a finding."
    if want.work == "review" and panel and 2 * present <= total:
        return "Too few judges are left to be able to refuse."
    if want.work == "relate" and panel and not over_a_third(present, total):
        return "Too few judges are left to be able to relate two findings."
    return None
