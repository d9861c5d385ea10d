"""Each judge gives a verdict on each finding, without knowing who found it, or how many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tournaments.protocol.history import Opinion, Pooled
from tournaments.protocol.replies import Examination, FindingVerdict, Gap, Json
from tournaments.protocol.rules3.review import counting, pooling
from tournaments.protocol.rules3.review.sitting import Sitting, divide, size_of
from tournaments.protocol.rules3.spec import Seat
from tournaments.protocol.wants import Want

_MOST = 50  # findings in one request to a model or a program
_REASONS_A_SIDE = 2
_PASSAGE = 1_000  # characters to allow round a citation, for a seat that lacks the whole files


def examine(sitting: Sitting, findings: list[Pooled]) -> None:
    """Fill in the verdicts, and add the findings that people saw and all others missed."""
    spec = sitting.spec
    _hear(sitting, 1, spec.judges, [each for each in findings if not counting.is_invented(each)])
    split = [each for each in findings if counting.is_split(spec, each)]
    # A person is asked once, and where one has spoken for a finding, models have no more to add.
    machines = [seat for seat in spec.judges if not seat.person]
    _hear(sitting, 2, machines, [f for f in split if not counting.is_vouched_for(spec, f)])


def _hear(sitting: Sitting, turn: int, seats: Sequence[Seat], findings: list[Pooled]) -> None:
    spec, by_id = sitting.spec, {each.id: each for each in findings}
    shown = {each.id: _show(sitting, each, turn) for each in findings}
    wants = [want for seat in seats for want in _wants(sitting, turn, seat, findings, shown)]
    if not wants:
        return
    sitting.view.phases.append("examine" if turn == 1 else "reexamine")
    people = {seat.name for seat in spec.seats if seat.person}
    for want, reply in zip(wants, sitting.ledger.insist(wants), strict=True):
        asked = [by_id[each["id"]] for each in want.shown["findings"]]
        if isinstance(reply, Gap):
            for finding in asked if turn == 1 else ():
                finding.verdicts.append(Opinion(want.seat, reply.gap))
            continue
        assert isinstance(reply, Examination)
        given = {each.id: each for each in reversed(reply.verdicts)}
        for finding in asked:
            _note(finding, want.seat, given.get(finding.id))
        if want.seat in people:
            _add(sitting, want.seat, reply)


def _wants(
    sitting: Sitting, turn: int, seat: Seat, findings: list[Pooled], shown: dict[str, Json]
) -> Iterator[Want]:
    spec, name = sitting.spec, seat.name
    if spec.self_judging == "recused":
        findings = [each for each in findings if name not in each.found_by]
    if turn > 1:
        findings = [each for each in findings if counting.has_heard(each, name)]
    own = [shown[each.id] for each in findings]
    around = _PASSAGE if name in spec.parts else 0
    batches = divide(own, lambda each: size_of(each) + around, _MOST, sitting.room_of(name))
    # A person is asked even if there is nothing to examine, since they may add what all missed.
    for n, batch in enumerate([own] if seat.person else batches, 1):
        batch.sort(key=lambda each: spec.lot("examine", turn, name, each["id"]))
        yield Want(
            f"examine/{turn}.{n}/{name}",
            "examine",
            name,
            f"examine/{turn}",
            context={"again": True} if turn > 1 else {},
            match=str(turn),
            panel=[each.name for each in spec.judges],
            shown={"findings": batch},
            both_orders=False,
        )


def _show(sitting: Sitting, finding: Pooled, turn: int) -> Json:
    """Show one finder's citations only, since all of them would tell how many found it."""
    citations = finding.citations[: finding.own_citations or 1]
    shown: Json = {"id": finding.id, "statement": finding.statement, "citations": citations}
    if turn == 1:
        return shown
    argued = sorted(
        (each for each in finding.verdicts if each.reason or each.citations),
        key=lambda each: (not each.citations, sitting.spec.lot("reason", finding.id, each.by)),
    )
    reasons = [
        {"verdict": side, "reason": each.reason, "citations": each.citations}
        for side in ("holds", "wrong")
        for each in [one for one in argued if one.verdict == side][:_REASONS_A_SIDE]
    ]
    return shown | {"reasons": reasons}


def _note(finding: Pooled, seat: str, given: FindingVerdict | None) -> None:
    """Record a verdict. One that is left out is `unsure`, or the second time round, unchanged."""
    earlier = next((each for each in finding.verdicts if each.by == seat), None)
    if not given:
        finding.verdicts += [] if earlier else [Opinion(seat, "unsure")]
        return
    citations = [each.model_dump(mode="json") for each in given.citations]
    opinion = Opinion(seat, given.verdict, given.severity, given.reason, citations)
    if not earlier:
        finding.verdicts.append(opinion)
        return
    opinion.at_first = earlier.verdict
    if opinion.verdict == earlier.verdict:
        opinion.severity = opinion.severity or earlier.severity
        opinion.reason = opinion.reason or earlier.reason
        opinion.citations = opinion.citations or earlier.citations
    finding.verdicts[finding.verdicts.index(earlier)] = opinion


def _add(sitting: Sitting, seat: str, reply: Examination) -> None:
    findings = sitting.view.findings
    assert findings is not None
    for found in reply.findings:
        lone = pooling.Lone(seat, found.model_dump(mode="json"))
        findings.append(pooling.make_pooled(f"f{len(findings) + 1}", [lone]))
