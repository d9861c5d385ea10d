"""The brief of a convergence test."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tournaments.models import title_of
from tournaments.reports import convergence_text
from tournaments.reports.briefs.against import list_omissions, word_challenge
from tournaments.reports.briefs.brief import Brief, Remark, Side, ThePoint, Trust
from tournaments.reports.briefs.wording import flatten, join_names, spell, write_answer
from tournaments.reports.shape import Conclusion, Report

_ADVICE = {
    "converged": "Separate attempts that agree are good evidence, though not proof.",
    "majority": "Look at what the others concluded before you act.",
    "complementary": "There may be more than one answer. Read each before you act.",
    "contradictory": "Do not act on any of them until someone has looked at the evidence.",
    "inconclusive": "Nothing is confirmed. Ask again before you act.",
}


def fill_in(brief: Brief, reported: Report) -> None:
    assert reported.verdict
    headline, *rest = convergence_text.list_sentences(reported)
    sizes = Counter(each.side for each in reported.conclusions)
    groups = [
        [c for c in reported.conclusions if c.side == side] for side, _ in sizes.most_common()
    ]
    if reported.verdict in ("converged", "majority"):
        brief.point = _state_conclusion(reported, groups.pop(0)[0])
        brief.against = [
            Remark("Another answer", f"{_name_runs(group)} concluded:", _shorten(group[0]))
            for group in groups
        ]
    else:
        brief.point, headline = ThePoint("No single conclusion", headline), ""
        brief.sides = [
            Side(str(number), _shorten(group[0]), _name_runs(group))
            for number, group in enumerate(groups, 1)
        ]
    method = f"The question was worked through in {spell(len(reported.runs))} separate "
    reasons = [f"{method}runs that saw nothing of each other.", *filter(None, [" ".join(rest)])]
    reasons += [convergence_text.NO_PROOF, *reported.limits, *convergence_text.method(reported)]
    reasons += filter(None, [reported.depth_note])
    brief.trust = Trust(
        reported.verdict.capitalize(),
        _ADVICE[reported.verdict],
        headline.removesuffix("."),
        [Remark("", reason) for reason in reasons],
    )
    brief.against += [*_list_of_runs(reported), *_list_of_grid(reported), *list_omissions(reported)]
    brief.against.sort(key=lambda remark: remark.settled)
    brief.unopposed = "No run objected, and no finding is contradicted."
    brief.lists = dict(convergence_text.sections(reported))
    brief.how = f"{reported.verdict.capitalize()}. {reported.summary}"


def _state_conclusion(reported: Report, first: Conclusion) -> ThePoint:
    if not (solution := reported.runs[first.run - 1].solution):
        return ThePoint("Answer", flatten(first.statement))
    # What the runs agree on may be a finding, and not the text as a whole.
    line = write_answer(solution, reported.answer_form)
    if first.statement not in (solution.answer, solution.text):
        line = _shorten(first)
    return ThePoint("Answer", line, f"The text is that of run {first.run}.", solution)


def _shorten(conclusion: Conclusion) -> str:
    return title_of(conclusion.statement)


def _name_runs(group: list[Conclusion]) -> str:
    return f"Run{'s' * (len(group) > 1)} {join_names(str(each.run) for each in group)}"


def _list_of_runs(reported: Report) -> Iterator[Remark]:
    concluded = {each.run for each in reported.conclusions}
    for number, run in enumerate(reported.runs, 1):
        if number not in concluded:
            yield Remark("No conclusion", f"Run {number} reached none.")
            continue
        yield from (word_challenge(each, f", in run {number},") for each in run.challenges)
        if run.grade == "contested":
            said = f"Run {number} got the lowest of three grades. {run.firmness}."
            yield Remark("Contested", said)
        for objection in run.objections or []:
            yield Remark("Auditor", f"The auditor of run {number} objects:", flatten(objection))
        yield from (Remark("Not confirmed", f"Run {number}: {each}") for each in run.caveats)


def _list_of_grid(reported: Report) -> Iterator[Remark]:
    for row in (*reported.convergent, *reported.divergent):
        statement = title_of(row.statement)
        if contradiction := convergence_text.contradiction(row):
            yield Remark("Contradiction", f"{contradiction} Finding {row.id} says:", statement)
        if any(claim.flawed for claim in row.runs):
            said = f"Evidence for finding {row.id} failed its check:"
            yield Remark("Failed citation", said, statement)
    if reported.surprise:
        yield Remark("Surprise", f"The runs were expected to {reported.expects}.")
    if flagged := len(reported.memory_contradicted):
        said = f"This contradicts {spell(flagged)} of the entries in the team's memory."
        yield Remark("Contradiction", said)
