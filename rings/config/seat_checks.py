"""What makes a Ring's seats playable, and what makes them wise."""

from collections import Counter
from collections.abc import Sequence

from rings.config.profiles import describe_shutdown, profile_of
from rings.models import Ring, Seat

SIZES = range(3, 13)


def fault(ring: Ring, seats: Sequence[Seat]) -> str | None:
    if len(seats) not in SIZES:
        return f"A Ring has {SIZES[0]} to {SIZES[-1]} seats. This one has {len(seats)}."
    ((name, times),) = Counter(seat.neuron.name for seat in seats).most_common(1)
    if times > 1:
        return f"“{name}” has {times} seats. Seat it once, with a higher weight if you like."
    if twice := seated_twice(seats):
        return twice
    for seat in seats:
        if seat.neuron.team_id != ring.team_id:
            return f"“{seat}” belongs to another team."
        if not (seat.submits or seat.judges):
            return f"“{seat}” neither submits nor judges."
    if (submitters := sum(seat.submits for seat in seats)) < 2:
        return f"A Ring needs at least 2 seats that submit. This one has {submitters}."
    if (judges := len(_judges(seats))) < 3:
        return f"A Ring needs at least 3 judges with a weight above 0. This one has {judges}."
    return None


def rings_seating(team_id: int, email: str) -> list[Ring]:
    return list(Ring.objects.filter(team=team_id, seats__neuron__email=email.lower()).distinct())


def left_short(rings: Sequence[Ring]) -> list[str]:
    faults = ((ring, fault(ring, ring.seating())) for ring in rings)
    return [f"The Ring “{ring}” cannot run now. {why}" for ring, why in faults if why]


def seated_twice(seats: Sequence[Seat]) -> str | None:
    for email, times in Counter(seat.neuron.email for seat in seats).items():
        if email and times > 1:
            return f"{email} would have {times} seats. A person has one seat in a run."
    return None


def cautions(ring: Ring, seats: Sequence[Seat]) -> list[str]:
    judges, found = _judges(seats), []
    models = {seat.neuron.model if seat.neuron.kind == "model" else None for seat in judges}
    if len(models) == 1 and None not in models:
        found.append("All judges are one model, so they are likely to make the same mistakes.")
    if 2 * sum(seat.neuron.kind == "human" for seat in judges) > len(judges):
        found.append("People judge each pair once, so with mostly people, luck decides more often.")
    elif len(judges) == 3:
        found.append("Three judges is the minimum. Five can outvote one mistake.")
    if ring.self_judging == "recused" and len(judges) - min(2, sum(s.submits for s in judges)) < 3:
        found.append("With authors stepping aside, fewer than three judges hear some finals.")
    return found + _warn_of_shutdowns(seats)


def advice(ring: Ring, seats: Sequence[Seat]) -> list[str]:
    """For whoever builds it: the cautions, and what is unwise unless they mean it."""
    judges, found = _judges(seats), cautions(ring, seats)
    models = [seat.neuron for seat in seats if seat.neuron.kind == "model"]
    twins = Counter((neuron.model, neuron.bias.strip()) for neuron in models)
    for model in dict.fromkeys(model for (model, _), times in twins.items() if times > 1):
        found.append(f"{model} has the same bias in several seats, so they add little.")
    drafting = {s.neuron.model or s.neuron.name for s in seats if s.submits}
    if len(drafting) == 1 < len({seat.neuron.model or seat.neuron.name for seat in judges}):
        found.append("One model writes every draft, so the judges may never see another view.")
    heaviest = max(judges, key=lambda seat: seat.weight)
    if 3 * heaviest.weight > 2 * sum(seat.weight for seat in judges):
        found.append(f"“{heaviest}” weighs so much that it wins any final against all the others.")
    if ring.wins == 1:
        found.append("With one round, a single lucky final is a Consensus.")
    return found


def _warn_of_shutdowns(seats: Sequence[Seat]) -> list[str]:
    found = {
        f"Its provider says that {neuron.model} {ending}. Seat another model in its place.": None
        for neuron in (seat.neuron for seat in seats)
        if neuron.kind == "model" and neuron.provider
        if (ending := describe_shutdown(profile_of(neuron.provider, neuron.model)))
    }
    return [*found]


def _judges(seats: Sequence[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.judges and seat.weight]
