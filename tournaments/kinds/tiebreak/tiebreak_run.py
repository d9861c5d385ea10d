"""The tie-break's run. As it ends, a choice settles the Rejection, and whoever asked is told."""

from __future__ import annotations

from collections.abc import Iterator

from rings.letters import post, quote
from tournaments.actions import rulings, settlements
from tournaments.kinds.polled import Polled
from tournaments.models import Run
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json
from tournaments.reports import shape, tiebreak_requests, tiebreak_text
from tournaments.scheduler import family
from tournaments.scheduler.advance import change
from tournaments.text import markup
from tournaments.text.prose import prose


class Tiebreak(Polled):
    name, stage = "tiebreak", "Breaking a tie"

    def view(self, run: Run) -> View:
        """A missing answer is its outcome, and no gap in one."""
        return View()

    def report(self, run: Run, blind: bool) -> Json:
        assert run.breaks
        summary = tiebreak_text.outcome(tiebreak_requests.report(run))
        return super().report(run, blind) | {"summary": summary, "breaks": run.breaks.code}

    def paragraphs(self, run: Run, reported: shape.Report) -> Iterator[str]:
        if reported.reason:
            yield markup.block(reported.reason)
        if reported.position:
            yield tiebreak_text.blindness(reported.blind)
        for label, position in run.subject["positions"].items():
            yield from (f"## {run.subject['noun'].capitalize()} {label}", prose(position["text"]))

    def finished(self, run: Run) -> None:
        assert run.breaks
        request, tied = tiebreak_requests.report(run), family.row(run.breaks.pk)
        whole = family.root_of(tied)
        if request.position:
            expert = run.participants.get().expert
            user = run.team.member_with(expert.email) if expert else None
            position, reason = request.position, request.reason
            if tied.parent_id:
                rulings.rule(whole, user, "choose", tied.key, position, reason, tiebreak=run)
            else:
                settlements.choose_position(tied, user, position, reason, tiebreak=run)
        else:
            with family.acting_on(tied):
                change(tied)
        _tell(run, whole, request)


def _tell(tie: Run, whole: Run, request: shape.Tiebreak) -> None:
    chose = bool(request.position)
    askers = tie.team.members.filter(pk__in={tie.owner_id, whole.owner_id}, is_active=True)
    for user in askers:
        post(
            user.email,
            f"{'The tie is broken' if chose else 'Still no decision'}: {whole.task.title}",
            f"A run of “{whole.ring_name}” had reached no Consensus on this question:",
            quote(whole.task.title),
            tiebreak_text.outcome(request),
            quote(request.reason) if request.reason else None,
            tiebreak_text.blindness(request.blind) if chose else "All ways forward are open again.",
            button="See their decision" if chose else "Decide what comes next",
            path=whole.get_absolute_url(),
        )
