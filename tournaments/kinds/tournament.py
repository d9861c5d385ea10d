"""The kind of run in which one Ring plays its rounds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tournaments.blindness import blindfold
from tournaments.models import Run, Settlement
from tournaments.models.runs import searchable
from tournaments.notices import alerts
from tournaments.protocol import Spec, State, play
from tournaments.protocol.history import Match, View
from tournaments.protocol.replies import Json, Reply
from tournaments.reports import sentences, tiebreak_requests
from tournaments.reports.briefs.agreement import word_agreement
from tournaments.reports.shape import Found, Report
from tournaments.reports.tournament_data import result_report, task_in, title_in, with_names
from tournaments.scheduler.assignments import Seated
from tournaments.scheduler.stored_runs import dump_view, pack_facts, store_view, stored_facts
from tournaments.text.markup import bullets
from tournaments.track_record.showings import note_showings

_STAGES = {
    "audit": "Audit",
    "combine": "Combining the drafts",
    "map": "Mapping the drafts",
    "relate": "Scoring the answers",
}
_REVIEW_STAGES = {
    "draft": "Finding",
    "pool": "Pooling the findings",
    "examine": "Examining the findings",
    "reexamine": "Examining the split findings again",
    "combine": "Summing up",
    "compare": "Comparing with known findings",
    "audit": "Audit",
}


class Tournament(Seated):
    name = "tournament"

    def play(self, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> State:
        return play(spec, replies)

    def progress(self, run: Run, state: State) -> Json:
        view = state.view
        if not state.result:
            return {"stage": _stage(view, state.wanted[0].work)}
        won = view.going_out(state.result.winner) if state.result.winner else None
        note_showings(run, view)
        found = result_report(view)
        reply = found if run.parent_id else None
        return {
            "answer": searchable(won.answer, won.text) if won else "",
            "result": state.result.kind,
            "title": title_in(found),
            "reply": reply,
            "outcome": store_view(run, view),
            "facts": pack_facts(run, _named(found, run), reply),
        }

    def finished(self, run: Run) -> None:
        if run.result == "rejection" and not run.parent_id:
            alerts.escalated(run)

    def conclude(self, run: Run) -> Json:
        view = self._view_of_row(run)
        facts = pack_facts(run, _named(result_report(view), run), run.reply)
        # Earlier releases stored the view of a tournament that had finished.
        return {"outcome": run.outcome or store_view(run, view), "facts": facts}

    def _view_of_row(self, run: Run) -> View:
        view = self.view(run)
        # The run may have ended since its row was read, and a report must be of one moment.
        if not run.result:
            view.result = None
        return view

    def report(self, run: Run, blind: bool) -> Json:
        view = self._view_of_row(run)
        if blind:
            blindfold(view)
        facts = (not blind and stored_facts(run)) or _named(result_report(view), run)
        weights = {} if blind else _weights(run.spec)
        return _headlined(facts, view) | {"settlement": settlement_of(run), "weights": weights}

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        if reported.findings is not None:
            return
        view = self.view(run)
        if view.rounds or (view.combining and view.combining.match):
            yield "## Record"
        for round_ in view.rounds:
            yield from (
                f"{sentences.round_title(round_)}:",
                bullets(_line(view, match) for match in round_.matches()),
            )
        if view.combining and view.combining.match:
            yield from ("The combined text's final:", bullets([_line(view, view.combining.match)]))

    def record(self, run: Run) -> Json:
        return super().record(run) | {"view": None if run.damage else dump_view(self.view(run))}

    def replayed(self, state: State, record: Json) -> Json:
        reported = _headlined(with_names(result_report(state.view), task_in(record)), state.view)
        reported["weights"] = _weights(Spec.model_validate(record["spec"]))
        return {"view": dump_view(state.view), "report": reported, "ended": bool(state.result)}


def _named(found: Json, run: Run) -> Json:
    """Reads the task only if it has options, which spares most runs a query as they end."""
    return with_names(found, run.task) if found["ranking"] else found


def _headlined(facts: Json, view: View) -> Json:
    found = Found.model_validate(facts)
    agreement = word_agreement(found)
    return facts | {"summary": view.result and _summary(view, agreement), "firmness": agreement}


def _weights(spec: Spec) -> Json:
    return {seat.name: seat.weight / 1000 for seat in spec.seats if seat.judges}


def _summary(view: View, agreement: str | None) -> str:
    parts = agreement, sentences.headline(view), sentences.grounds(view)
    return ". ".join(filter(None, parts))


def _line(view: View, match: Match) -> str:
    if match.kind == "test":
        author = view.solutions[match.b.solution].author
        beside = f"the draft by {author}" if author else "another option"
        return f"The answer beside {beside}. {sentences.ending(match)}."
    sides = f"{sentences.side(match, 'a')} against {sentences.side(match, 'b')}"
    return f"{match.kind.capitalize()}, {sides}. {sentences.ending(match)}."


def _stage(view: View, work: str) -> str:
    if view.findings is not None:
        return _REVIEW_STAGES[view.phases[-1]]
    if work in _STAGES:
        return _STAGES[work]
    if view.phases[-1:] == ["challenge"] and work == "revise":
        return "Hearing objections"
    if view.combining and view.combining.fate == "open" and view.combining.match:
        return "Judging the combined text"
    if not view.rounds:
        return "First drafts"
    latest = view.rounds[-1]
    if latest.confirming or latest.last_hearing or (latest.phase and not latest.turn):
        return sentences.round_title(latest)
    if latest.played:
        return f"Revising after round {latest.turn or latest.number}"
    part = "heats" if latest.stages[-1][0].kind == "heat" else "final"
    return f"{sentences.round_title(latest)}: {part}"


def settlement_of(run: Run) -> Json | None:
    settled = run.result == "rejection" and Settlement.objects.filter(run=run).first()
    if not settled:
        return None
    return {
        "way": settled.way,
        "position": settled.position or None,
        "note": settled.note,
        "by": settled.by or None,
        "tiebreak": settled.tiebreak and tiebreak_requests.report(settled.tiebreak),
        "next_run": settled.next_run.code if settled.next_run else None,
    }
