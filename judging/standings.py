"""How each seat of a Ring has done lately: as an author, as a judge, and on the wire."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Avg, Count, F, Q, Sum

from judging.models import Call
from rings.config.lineup import Member
from rings.models import Ring, Seat
from tournaments.models import Assignment, Showing, Triage, Weighing
from tournaments.track_record.odds import Share
from tournaments.track_record.showings import FIGURES

RUNS_COUNTED = 500
# An author adds nothing once it surely writes less than this much of an even share.
_HARDLY = 0.5


@dataclass
class Standing:
    name: str
    member: Member
    submits: bool
    judges: bool
    runs: int
    wins: Share
    accepted: Share
    flips: Share
    own: Share
    peers: Share
    failures: Share
    calls: int
    unpriced: int
    estimated: int
    seconds: float
    cost_a_run: Decimal
    say: float = 0  # its percentage of the weight
    burden: float = 0  # and of the cost, or of the calls where that is unknown or nothing
    idle: bool = False
    remark: str = ""


def standings(ring: Ring, weighing: Weighing) -> tuple[list[Standing], bool]:
    """And whether their burdens are in dollars."""
    found = [_standing(ring, seat) for seat in ring.seating()]
    priced = any(s.cost_a_run for s in found) and not any(s.unpriced for s in found)
    spent = [float(s.cost_a_run) if priced else s.calls / (s.runs or 1) for s in found]
    weights, authors = weighing.weights, sum(seat.submits for seat in found)
    for seat, own in zip(found, spent, strict=True):
        seat.burden = 100 * own / (sum(spent) or 1)
        seat.say = 100 * weights.get(seat.name, 0) / (sum(weights.values()) or 1)
        poor_author = seat.submits and seat.wins.high < _HARDLY * 100 / authors
        poor_judge = seat.judges and not seat.say
        seat.idle = seat.submits == poor_author and seat.judges == poor_judge
        remarks = []
        if poor_author:
            remarks.append("Its solutions hardly ever win.")
        if poor_judge:
            remarks.append("Its vote has no weight.")
        seat.remark = " ".join(remarks)
    return found, priced


def _standing(ring: Ring, seat: Seat) -> Standing:
    member = Member.of(seat.neuron)
    # A part of a run that is still going could tell a blind judge who wrote what.
    ended = Q(run__root=None) | Q(run__root__ended_at__isnull=False)
    latest = Showing.objects.filter(ended, ring=ring, identity=member.identity).order_by("-pk")
    ids = list(latest.values_list("pk", flat=True)[:RUNS_COUNTED])
    seen = Showing.objects.filter(pk__in=ids).aggregate(
        **{f"_{name}": Sum(name, default=0) for name in (*FIGURES, *Triage.Said.values)}
    )
    work = Assignment.objects.filter(run__showings__in=ids, seat=F("run__showings__seat"))
    wire = Call.objects.filter(assignment__in=work).aggregate(
        calls=Count("pk"), failed=Count("pk", filter=~Q(failure="")), mean=Avg("seconds", default=0)
    )
    # An assignment's cost has its lost calls in it, of which no other record is left.
    paid = work.aggregate(
        unpriced=Count("pk", filter=Q(cost=None)),
        guessed=Count("pk", filter=Q(estimated=True)),
        usd=Sum("cost", default=Decimal(0)),
    )
    return Standing(
        name=seat.neuron.name,
        member=member,
        submits=seat.submits,
        judges=seat.judges,
        runs=len(ids),
        wins=Share(seen["_won"], seen["_contended"]),
        accepted=Share(seen["_accepted"], seen["_accepted"] + seen["_dismissed"]),
        flips=Share(seen["_flipped"], seen["_heard"]),
        own=Share(seen["_own_for"], seen["_own_votes"]),
        peers=Share(seen["_peer_for"], seen["_peer_votes"]),
        failures=Share(wire["failed"], wire["calls"]),
        calls=wire["calls"],
        unpriced=paid["unpriced"],
        estimated=paid["guessed"],
        seconds=wire["mean"],
        cost_a_run=paid["usd"] / (len(ids) or 1),
    )
