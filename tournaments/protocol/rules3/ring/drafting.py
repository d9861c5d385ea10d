"""First drafts, and whatever else a seat writes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from tournaments.protocol.phrases import Phrased
from tournaments.protocol.replies import Checked, Draft, Gap, Reply, has_new_text
from tournaments.protocol.rules3.flows import plans
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.spec import Seat, Spec
from tournaments.protocol.wants import Want


def in_seeded_order(spec: Spec, seats: Sequence[Seat], occasion: object) -> list[Seat]:
    """Shuffle seats, so that labels and ids say nothing of authors."""
    return sorted(seats, key=lambda seat: spec.lot("seat", occasion, seat.name))


def gather_drafts(table: Table) -> bool:
    """Fill the field. Return whether every draft that was owed came in."""
    spec, field = table.spec, table.field
    table.begin("draft")
    drafts: dict[str, Reply] = {}
    while seats := [seat for seat in table.spec.submitters if seat.name not in drafts]:
        wants = [Want(f"submit/{seat.name}", "submit", seat.name, "submit") for seat in seats]
        drafts.update(zip((seat.name for seat in seats), collect(table, wants), strict=True))
        for seat in seats:
            if isinstance(drafts[seat.name], Gap) and not seat.person:
                table.spec = seat_stand_in(table.spec, seat)
    authors = in_seeded_order(spec, table.spec.submitters, "submit")
    for seat in authors:
        if isinstance(draft := drafts[seat.name], Draft):
            field.hold(seat.name, entered := field.enter(seat.name, draft))
            table.view.first_drafts.append(entered.solution)
    for option, checked in zip_longest(spec.options, spec.option_checks):
        field.offer(option, checked or Checked())
    if earlier := spec.incumbent:
        field.enter(earlier.author, earlier)
    gaps = (gap for seat in authors if isinstance(gap := drafts[seat.name], Gap))
    return all(gap.gap == "declined" for gap in gaps)


def collect(table: Table, wants: Sequence[Want]) -> list[Reply]:
    """Ask for solutions. Where they are plans, an invalid one goes back to its author once."""
    spec, ledger = table.spec, table.ledger
    replies = ledger.insist(wants)
    if not spec.members:
        return replies
    again = {
        n: replace(
            want,
            key=f"{want.wave}/again/{want.seat}",
            wave=f"{want.wave}/again",
            context={**want.context, "repair": fault},
        )
        for n, want in enumerate(wants)
        if (fault := _plan_fault(spec, replies[n]))
    }
    for (n, want), reply in zip(again.items(), ledger.insist([*again.values()]), strict=True):
        if fault := _plan_fault(spec, reply):
            ledger.note(want, reply := Gap(gap="spoiled", cause=fault))
        replies[n] = reply
    return [*map(_number_plan, replies)]


def seat_stand_in(spec: Spec, failed: Seat) -> Spec:
    """Give a failed author's jobs to the next reserve, if there is one."""
    if not spec.reserves:
        return spec
    stand_in = spec.reserves[0]
    seated = stand_in.model_copy(
        update={"reserve": False, "judges": stand_in.judges and failed.judges}
    )
    seats = tuple(seated if seat is stand_in else seat for seat in spec.seats if seat is not failed)
    return spec.model_copy(update={"seats": seats})


def _plan_fault(spec: Spec, reply: Reply) -> Phrased | None:
    return plans.fault(reply.plan, spec.members) if has_new_text(reply) else None


def _number_plan(reply: Reply) -> Reply:
    if has_new_text(reply):
        return reply.model_copy(update={"plan": tuple(plans.numbered(reply.plan))})
    return reply
