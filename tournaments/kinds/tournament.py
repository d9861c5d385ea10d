"""The kind of run in which one Ring plays its rounds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tournaments.blindness import blindfold
from tournaments.models import Run, Settlement, Task
from tournaments.models.runs import searchable
from tournaments.notices import alerts
from tournaments.protocol import Spec, State, play
from tournaments.protocol.history import Match, View
from tournaments.protocol.replies import Json, Reply
from tournaments.reports import sentences, tiebreak_requests, tournament_text
from tournaments.reports.firmness import firmness
from tournaments.reports.shape import Found, Report
from tournaments.reports.tournament_data import found_in, result_report, task_in, with_names
from tournaments.scheduler.assignments import Seated
from tournaments.scheduler.stored_runs import dump_view, store_rounds, stored_view
from tournaments.text.markup import bullets
from tournaments.track_record.showings import note_showings

_STAGES = {"audit": "Audit", "combine": "Combining the drafts", "map": "Mapping the drafts"}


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
        if not (won or run.parent_id):
            alerts.escalated(run, _summary(view, found_in(view, run.task)))
        return {
            "answer": searchable(won.answer, won.text) if won else "",
            "result": state.result.kind,
            "outcome": store_rounds(run, view),
            "reply": result_report(view) if run.parent_id else None,
        }

    def view(self, run: Run) -> View:
        return super().view(run) if run.outcome is None else stored_view(run)

    def report(self, run: Run, blind: bool) -> Json:
        view = self.view(run)
        # The run may have ended since its row was read, and a report must be of one moment.
        if not run.result:
            view.result = None
        if blind:
            blindfold(view)
        weights = {} if blind else _weights(run.spec)
        return _described(view, run.task) | {"settlement": settlement_of(run), "weights": weights}

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        yield from tournament_text.paragraphs(reported)
        yield "## Record"
        view = self.view(run)
        for round_ in view.rounds:
            yield from (f"{sentences.round_title(round_)}:", bullets(map(_line, round_.matches())))
        if view.combining and view.combining.match:
            yield from ("The combined text's final:", bullets([_line(view.combining.match)]))

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        return tournament_text.in_words(reported)

    def record(self, run: Run) -> Json:
        return super().record(run) | {"view": dump_view(self.view(run))}

    def replayed(self, state: State, record: Json) -> Json:
        reported = _described(state.view, task_in(record))
        reported["weights"] = _weights(Spec.model_validate(record["spec"]))
        return {"view": dump_view(state.view), "report": reported, "ended": bool(state.result)}


def _described(view: View, task: Task) -> Json:
    reported = with_names(result_report(view), task)
    found = Found.model_validate(reported)
    summary = view.result and _summary(view, found)
    return {"summary": summary, "firmness": firmness(found), **reported}


def _weights(spec: Spec) -> Json:
    return {seat.name: seat.weight / 1000 for seat in spec.seats if seat.judges}


def _summary(view: View, found: Found) -> str:
    parts = firmness(found), sentences.headline(view), sentences.grounds(view)
    return ". ".join(filter(None, parts))


def _line(match: Match) -> str:
    sides = f"{sentences.side(match, 'a')} against {sentences.side(match, 'b')}"
    return f"{match.kind.capitalize()}, {sides}. {sentences.ending(match)}."


def _stage(view: View, work: str) -> str:
    if work in _STAGES:
        return _STAGES[work]
    if view.combining and view.combining.fate == "open":
        return "Judging the combined text"
    if not view.rounds:
        return "First drafts"
    latest = view.rounds[-1]
    if latest.confirming or latest.last_hearing:
        return sentences.round_title(latest)
    if latest.played:
        return f"Revising after round {latest.number}"
    part = "heats" if latest.stages[-1][0].kind == "heat" else "final"
    return f"Round {latest.number}: {part}"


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
