"""A Ring's weights now. They are fitted afresh whenever what they follow from has changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Count, Max, Q, QuerySet

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Ring, Seat
from tournaments.models import Outcome, Weighing
from tournaments.protocol.replies import Json
from tournaments.reports import sentences
from tournaments.track_record.weight_fit import ENOUGH_TO_TELL, Judge, fit, no_better_than_chance

# Raised when the fit changes, so that weights stored by an earlier release are fitted again.
_METHOD = 2
Finding = Weighing.Finding


def weighing_of(ring: Ring, seats: Sequence[Seat] | None = None) -> Weighing:
    judges = [
        seat for seat in (ring.seating() if seats is None else seats) if seat.pk and seat.judges
    ]
    known = {
        source: [count, latest]
        for source, count, latest in _counting(ring)
        .values("source")
        .order_by("source")
        .annotate(n=Count("pk"), latest=Max("pk"))
        .values_list("source", "n", "latest")
    }
    basis = {
        "judges": {s.neuron.name: [s.neuron.identity, s.given_weight, s.fixed] for s in judges},
        "recused": ring.self_judging == "recused",
        "outcomes": known,
        "method": _METHOD,
    }
    last = ring.weighing_set.last()
    if last and last.basis == basis:
        return last
    weighing = _weigh(ring, judges, basis, last)
    if known or last:
        with writing(locks.leaf(f"weights/{ring.pk}")):
            if ring.weighing_set.last() == last:  # or another process has just done the same
                weighing.save()
    return weighing


def record_by_topic(ring: Ring) -> dict[str, tuple[int, int]]:
    """How often its Consensus on a Cluster's subtask turned out right, and of how many."""
    known = ring.outcome_set.filter(routes=True).exclude(topic="").exclude(right=None)
    counts = known.values("topic").order_by("topic")
    counts = counts.annotate(hits=Count("pk", filter=Q(right=True)), n=Count("pk"))
    return {row["topic"]: (row["hits"], row["n"]) for row in counts}


def fix_weight(ring: Ring, name: str, fixed: bool) -> None:
    """Fixing keeps the weight that the seat has now."""
    with writing(locks.team(ring.team_id)):
        if not (seat := ring.seats.filter(neuron__name=name, judges=True).first()):
            raise BadInput(f"“{ring}” has no judge called “{name}”.")
        now = weighing_of(ring).weights[name]
        if fixed and not now:
            raise BadInput(f"{name} has no weight to fix. Give it one in Admin, or unseat it.")
        seat.fixed, seat.fixed_at = fixed, now if fixed else None
        seat.save()


def set_aside(outcomes: QuerySet[Outcome], counts: bool = False) -> None:
    with writing(locks.leaf("outcomes")):
        outcomes.update(counts=counts, routes=counts)


def reset(ring: Ring) -> None:
    """Back to the configured weights. What a Cluster knows of the Ring's topics stays."""
    with writing(locks.team(ring.team_id)):
        ring.seats.exclude(fixed_at=None).update(fixed=False, fixed_at=None)
        ring.outcome_set.update(counts=False)


def hand_down(ring: Ring, heir: Ring) -> None:
    """A Ring with the same seats starts with the same weights, but with no record of its own."""
    with writing(locks.team(ring.team_id)):
        kept = _counting(ring).values("source", "user_id", "at", "size", "pairs")
        Outcome.objects.bulk_create([Outcome(ring=heir, **each) for each in kept], batch_size=100)


def weighing_after(ring: Ring, moment: datetime) -> Weighing:
    """The first from then on, which later changes leave alone."""
    return ring.weighing_set.filter(at__gte=moment).first() or weighing_of(ring)


def explanation(weighing: Weighing) -> str:
    pairs = sentences.count(weighing.pairs, "known pair")
    if weighing.finding == Finding.LEARNED:
        return f"The weights are learned from {pairs}."
    if weighing.finding == Finding.TOO_FEW:
        return f"With {pairs}, no judge can yet be told from chance. The weights are as configured."
    return "".join(weighing.cautions) or "No outcome is known. The weights are as configured."


def why_at_zero(weighing: Weighing, judge: Json) -> str:
    """Says why one of the weighing's judges has no weight, or nothing if it has some."""
    right, wrong = judge["right"], judge["wrong"]
    if judge["weight"]:
        return ""
    if judge["fixed"] or not judge["configured"]:
        return "Its weight is configured as zero."
    if not right + wrong:
        return (
            f"It cast no vote that counts on {sentences.count(judge['abstained'], 'known pair')}."
        )
    record = f"It was right in {right:,} of {sentences.count(right + wrong, 'vote')}"
    if no_better_than_chance(right, wrong, among=len(weighing.judges)):
        return f"{record}, which is no better than chance, and others did better."
    return f"{record}, but adds too little to the other judges' votes."


def _counting(ring: Ring) -> QuerySet[Outcome]:
    return ring.outcome_set.filter(counts=True, size__gt=0)


def _weigh(ring: Ring, seats: Sequence[Seat], basis: Json, last: Weighing | None) -> Weighing:
    known: dict[str, dict[str, int]] = {}
    outcomes = _counting(ring) if basis["outcomes"] else Outcome.objects.none()
    for each in outcomes.values_list("pairs", flat=True):
        # A pair that comes again counts once, with its latest label and each judge's latest vote.
        for key, votes in each.items():
            known.pop(key[:-1] + ("b" if key[-1] == "a" else "a"), None)
            known[key] = known.get(key, {}) | votes
    identities = [seat.neuron.identity for seat in seats]
    pairs = [votes for votes in known.values() if votes.keys() & identities]
    configured = [seat.given_weight for seat in seats]
    finding, weights = Finding.NO_OUTCOMES, None
    if pairs and any(configured):
        # A person is never calibrated, so could not earn a weight back.
        judges = [
            Judge(s.neuron.identity, weight, s.fixed, s.neuron.kind == "human")
            for s, weight in zip(seats, configured, strict=True)
        ]
        finding = Finding.TOO_FEW if len(pairs) < ENOUGH_TO_TELL else Finding.CHANCE
        # A match still needs three judges once its two authors have stepped aside.
        fewest = 3 + min(2, sum(seat.submits for seat in seats)) if basis["recused"] else 1
        weights = fit(judges, pairs, fewest)
        finding = Finding.LEARNED if weights else finding
    shown = []
    for seat, identity, given, weight in zip(
        seats, identities, configured, weights or configured, strict=True
    ):
        name, cast = seat.neuron.name, Counter(pair.get(identity) for pair in pairs)
        shown.append(
            {
                "name": name,
                "configured": seat.thousandths,
                "fixed": seat.fixed,
                "weight": weight,
                "before": last.weights.get(name, given) if last else given,
                "right": cast[1],
                "wrong": cast[-1],
                "abstained": cast[0],
            }
        )
    reasons = list(_changes(last.basis if last else basis | {"outcomes": {}}, basis))
    return Weighing(
        ring=ring, basis=basis, finding=finding, pairs=len(pairs), reasons=reasons, judges=shown
    )


def _changes(before: Json, now: Json) -> Iterator[str]:
    for source in Outcome.Source:
        then, since = (basis["outcomes"].get(source, [0, 0]) for basis in (before, now))
        noun = source.label.lower()
        if more := since[0] - then[0]:
            yield f"{sentences.count(abs(more), noun)} {'added' if more > 0 else 'set aside'}."
        elif then != since:
            yield f"A {noun} changed."
    for name, (identity, weight, fixed) in now["judges"].items():
        if not (was := before["judges"].get(name)):
            yield f"{name} took a seat."
        elif was[0] != identity:
            yield f"{name} has another model, prompt or address, so its record starts afresh."
        elif was[1:] != [weight, fixed]:
            how = "fixed at" if fixed else "left to learn, from"
            yield f"{name}'s weight is {how} {sentences.weight(weight)}."
    yield from (f"{name} left." for name in before["judges"] if name not in now["judges"])
    if before.get("method") != now["method"]:
        yield "An upgrade changed how weights are learned."
    if before["recused"] != now["recused"]:
        yield "Whether authors judge their own matches changed."
