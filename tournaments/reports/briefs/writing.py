"""From a report to its brief."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.reports import pictures, reading, sentences, sources, tiebreak_text
from tournaments.reports.briefs import convergence, draft_map, memo, review
from tournaments.reports.briefs.against import list_against, list_omissions
from tournaments.reports.briefs.brief import Brief, Question, Remark, ThePoint, Trust
from tournaments.reports.briefs.trust import describe_panel, weigh
from tournaments.reports.briefs.wording import flatten, name_solution, write_answer
from tournaments.reports.shape import Position, Report
from tournaments.text.lists import listed


def write_brief(reported: Report) -> Brief:
    """Reads nothing but the report, so it serves a remote or an exported run as well."""
    title = reported.short_title or reported.title
    standing = reported.verdict or reported.result or reported.status
    said = reported.summary or reported.cause or ""
    if not (said or reported.status == "finished"):
        said = f"This run is {reported.status}, with no result."
    point = ThePoint(standing.capitalize(), note=said)
    brief = Brief(title, "" if title == reported.asked else reported.asked, standing, point)
    if reported.verdict:
        convergence.fill_in(brief, reported)
    elif reported.result:
        _fill_in_result(brief, reported)
    else:
        brief.point.solution = reported.solution  # of a neuron that answered alone
        brief.against = [*list_omissions(reported)]
    brief.decisions = [*tiebreak_text.list_decisions(reported)]
    brief.evidence = [*_list_evidence(reported)]
    return brief


def sum_up(reported: Report) -> str:
    """Gives a result in one line: its answer, or that it has none."""
    if solution := reported.solution or _find_chosen(reported):
        return _name(reported, solution)
    return reported.firmness or "No agreement"


def _fill_in_result(brief: Brief, reported: Report) -> None:
    how = (reported.summary or "").removeprefix(f"{reported.firmness}. ")
    brief.how = f"{brief.point.label}. {how}".strip()
    brief.against = list_against(reported)
    if reported.result == "consensus" and reported.solution:
        brief.point = _state_answer(reported, reported.solution)
        brief.trust = weigh(reported, opposed=bool(brief.standing_against))
        brief.unopposed = "Nothing was recorded against it."
        if reported.grade:
            brief.unopposed = "Nothing. No judge objected, and no reply or check is missing."
    else:
        _fill_in_choice(brief, reported, how)
    brief.changed = [*_list_changes(reported)]
    brief.ranking = reported.ranking or []
    if reported.findings is not None:
        review.fill_in(brief, reported)
    if drawn := reported.map:
        brief.map, brief.map_note = draft_map.draw_map(reported), draft_map.word_caveat(drawn)
        brief.shared = [flatten(point.statement) for point in draft_map.list_shared(reported)]
        assumed = [Question("Assumed", flatten(text)) for text in drawn.assumptions]
        open_ = [Question("Open question", flatten(text)) for text in drawn.unsettled]
        brief.questions = open_ + assumed if brief.is_open else assumed + open_


def _fill_in_choice(brief: Brief, reported: Report, how: str) -> None:
    if reported.result == "refusal":
        brief.point = ThePoint("No agreement", how, "Nothing goes further until a person rules.")
    else:
        brief.point, brief.sides = memo.state_choice(reported), memo.list_sides(reported)
        stopped = [f"“{step.ring}”" for step in reported.steps if step.state == "escalated"]
        if stopped:
            brief.point.note = f"The work stopped at {listed(stopped)}. {brief.point.note}"
    if chosen := _find_chosen(reported):
        brief.tone, brief.point = "settled", _state_answer(reported, chosen, "A person's decision")
        advice = "The panel did not agree, so this rests on that person's judgement."
        reasons = [Remark("", describe_panel(reported))]
        brief.trust = Trust("Not graded", advice, reported.firmness or "", reasons)
    else:
        brief.point.note += f" {describe_panel(reported)} {reported.depth_note or ''}".rstrip()


def _find_chosen(reported: Report) -> Position | None:
    """Finds the position that a person chose after a Rejection."""
    if reported.steps:
        last = reported.steps[-1]
        return last.solution if last.state == "done" and not reported.solution else None
    label = reported.settlement and reported.settlement.position
    return next((case for case in reported.dissent if case.position == label), None)


def _state_answer(reported: Report, solution: Position, label: str = "Answer") -> ThePoint:
    line = write_answer(solution, reported.answer_form)
    return ThePoint(label, _name(reported, solution) if reported.ranking else line, "", solution)


def _name(reported: Report, solution: Position) -> str:
    names = {place.position: place.name for place in reported.ranking or []}
    return names.get(solution.position) or name_solution(solution, reported.answer_form)


def _list_changes(reported: Report) -> Iterator[Remark]:
    if not (turn := reported.answered):
        return
    for each in turn.answers:
        yield Remark("Given", each.question, each.answer)
    if not turn.before:
        return
    # Two texts may say the same in other words, so code vouches only for those that are equal.
    if turn.before == (now := sum_up(reported)):
        yield Remark("Unchanged", "In a line, the result is still", now)
    else:
        yield from (Remark("Before", "The result was", turn.before), Remark("Now", "It is", now))
    if turn.grade and reported.grade and turn.grade != reported.grade:
        yield Remark("Grade", f"It went from {turn.grade} to {reported.grade}.")


def _list_evidence(reported: Report) -> Iterator[str]:
    if files := reported.files:
        yield f"The panel was given {sentences.count(len(files), 'file')}: {listed(files)}."
    yield from sources.lines(reported)
    if reported.solution and reported.solution.check == "passed":
        yield "This answer passed the check that came with the question."
    if reported.objections == []:
        yield "The auditor has no objection."
    yield from reading.lines([each for each in reported.reading if not (each.in_part or each.cut)])
    yield from pictures.list_seen(reported.pictures)
