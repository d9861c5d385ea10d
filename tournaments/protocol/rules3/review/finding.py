"""Each seat lists its findings alone."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.history import Solution
from tournaments.protocol.replies import Draft, Gap, Reply
from tournaments.protocol.rules3.ledger import declined
from tournaments.protocol.rules3.review.sitting import Sitting
from tournaments.protocol.rules3.ring.drafting import in_seeded_order, seat_stand_in
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want

_FEWEST_FIRM = 3


def gather_reviews(sitting: Sitting) -> list[Solution]:
    """Give one review for each seat that wrote any, with the findings of all its parts."""
    view = sitting.view
    view.phases.append("draft")
    heard: dict[str, list[Reply]] = {}
    while seats := [seat for seat in sitting.spec.submitters if seat.name not in heard]:
        wants = [want for seat in seats for want in _wants(sitting.spec, seat.name)]
        for want, reply in zip(wants, sitting.ledger.insist(wants), strict=True):
            heard.setdefault(want.seat, []).append(reply)
        for seat in seats:
            if not seat.person and any(isinstance(reply, Gap) for reply in heard[seat.name]):
                sitting.spec = seat_stand_in(sitting.spec, seat)
    authors = [seat.name for seat in in_seeded_order(sitting.spec, sitting.spec.submitters, "find")]
    for author in authors:
        if drafts := [reply for reply in heard[author] if isinstance(reply, Draft)]:
            review = _join(f"s{len(view.solutions) + 1}", author, drafts)
            view.solutions[review.id] = review
            view.first_drafts.append(review.id)
    if len(view.first_drafts) < _FEWEST_FIRM:
        sitting.doubts.add("few_drafts")
    if not all(isinstance(r, Draft) or declined(r) for author in authors for r in heard[author]):
        sitting.doubts.add("missing_draft")
    if not any(all(isinstance(r, Draft) and not r.skimmed for r in heard[a]) for a in authors):
        sitting.doubts.add("unread_part")
    return view.drafts()


def _wants(spec: Spec, seat: str) -> list[Want]:
    if not (parts := spec.parts.get(seat)):
        return [Want(f"submit/{seat}", "submit", seat, "submit")]
    return [
        Want(
            f"submit/{seat}/{number}",
            "submit",
            seat,
            "submit",
            context={"part": {"number": number, "of": len(parts), "spans": [*map(dict, spans)]}},
        )
        for number, spans in enumerate(parts, 1)
    ]


def _join(id_: str, author: str, drafts: Sequence[Draft]) -> Solution:
    review = Solution.of(id_, author, drafts[0])
    review.text = "\n\n".join(dict.fromkeys(draft.text for draft in drafts))
    for draft in drafts[1:]:
        more = [finding.model_dump(mode="json") for finding in draft.findings]
        review.findings = [*(review.findings or ()), *more] or None
    return review
