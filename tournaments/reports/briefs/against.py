"""Everything that stands against an answer, the gravest first."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.history import ChallengeOutcome
from tournaments.reports import check_text, pictures, reading, sentences, sources
from tournaments.reports.briefs.brief import Remark
from tournaments.reports.briefs.wording import flatten, join_names, name_solution, spell_with
from tournaments.reports.shape import Camp, Challenge, Position, Report, Step

_OUTCOMES: dict[ChallengeOutcome, tuple[str, str]] = {
    "open": ("Open objection", "{by} objected, and this has not been answered"),
    "upheld": ("Objection upheld", "{by} objected to an earlier answer, and this one replaced it"),
    "answered": ("Objection answered", "{by} objected, and the judges then backed this answer"),
    "withdrawn": ("Objection withdrawn", "{by} objected, and then took it back"),
}
_UNSETTLED = "Objection", "{by} objected to the leading answer"
_REPLIES = {"judge": "vote", "map": "comparison of the drafts"}


def list_against(reported: Report) -> list[Remark]:
    remarks = [
        *_list_challenges(reported),
        *_list_missing_judges(reported),
        *_list_dissent(reported),
        *(Remark("Auditor", "The auditor objects:", flatten(o)) for o in reported.objections or []),
        *(Remark("Not confirmed", caveat) for caveat in reported.caveats),
        *_list_checks(reported),
        *(remark for step in reported.steps for remark in _list_of_step(reported, step)),
        *list_omissions(reported),
    ]
    return sorted(remarks, key=lambda remark: remark.settled)


def list_omissions(reported: Report) -> Iterator[Remark]:
    """Yields what the run had to do without, whatever its kind."""
    yield from (Remark("File note", note) for note in reported.file_notes)
    if unopened := sources.unopened(reported.unopened_links):
        yield Remark("Not read", unopened)
    if in_part := reading.lines([each for each in reported.reading if each.in_part or each.cut]):
        yield Remark("Read in part", " ".join(in_part))
    yield from (Remark("Not seen", line) for line in pictures.list_unseen(reported.pictures))
    for gap in reported.gaps:
        # An evaluation marks an answer once it is given, so a missing mark says nothing about it.
        if gap.work == "relate" and reported.kind in ("tournament", "flow"):
            continue
        yield Remark("Missing reply", sentences.gap(gap, _REPLIES.get(gap.work)))
    yield from (Remark("Caution", caution) for caution in reported.cautions)


def word_challenge(challenge: Challenge, where: str = "", decided: bool = True) -> Remark:
    is_open = challenge.outcome == "open"
    label, said = _UNSETTLED if is_open and not decided else _OUTCOMES[challenge.outcome]
    text = said.format(by=challenge.by + where) + (":" if challenge.text else ". No reason came.")
    return Remark(label, text, flatten(challenge.text), settled=not is_open)


def _list_challenges(reported: Report) -> Iterator[Remark]:
    places = {step.id: f", at the step “{step.ring}”," for step in reported.steps}
    for challenge in reported.challenges:
        yield word_challenge(challenge, places.get(challenge.step, ""), bool(reported.solution))


def _list_missing_judges(reported: Report) -> Iterator[Remark]:
    if missing := reported.missing_judges:
        could = "Those votes" if missing[1:] else "That vote"
        said = f"{join_names(missing)} did not vote. {could} could have changed the result."
        yield Remark("Missing vote", said)


def _list_dissent(reported: Report) -> Iterator[Remark]:
    if not reported.solution:
        return
    if reported.ranking:
        first = reported.ranking[0]
        if against := sum(votes["against"] for votes in first.votes.values()):
            counted = sentences.count(against, "vote")
            yield Remark("Votes against", f"{counted} went to another option.")
        for criticism in first.criticisms:
            yield Remark("Criticism", "A judge said of this option:", flatten(criticism))
        return
    camps = {label: camp for camp in reported.camps or [] for label in camp.positions}
    for case in reported.dissent:
        if case.holders and case.check != "failed":
            yield from _word_dissent(case, camps.get(case.position), reported.answer_form)


def _word_dissent(case: Position, camp: Camp | None, form: str) -> Iterator[Remark]:
    said = flatten(camp.conclusion) if camp and camp.conclusion else name_solution(case, form)
    voted = [seat for seat in case.holders if camp and seat in camp.voted_for_winner]
    if holding := [seat for seat in case.holders if seat not in voted]:
        holds = f"{join_names(sorted(holding))} {'hold' if holding[1:] else 'holds'}"
        if camp and camp.stance == "objects":
            yield Remark("Another answer", f"{holds} instead:", said)
        else:
            yield Remark("Another answer", f"{holds} one that may or may not conflict:", said)
    if voted:
        text = f"{join_names(sorted(voted))} voted for this answer, after writing another:"
        yield Remark("Outvoted draft", text, said, settled=True)


def _list_checks(reported: Report) -> Iterator[Remark]:
    for outcome, label in ("failed", "Failed check"), ("not_run", "Not checked"):
        if entries := [each for each in reported.checks or [] if each.check == outcome]:
            titles = "; ".join(dict.fromkeys(map(check_text.title, entries)))
            counted = spell_with(len(entries), "text", "texts").capitalize()
            yield Remark(label, f"{counted} {check_text.outcome(outcome).lower()}: {titles}.")
    answer = reported.solution
    if answer and "citation" in reported.doubts and not any(f.flawed for f in answer.findings):
        yield Remark("Failed citation", "Evidence that one of the drafts cited failed its check.")


def _list_of_step(reported: Report, step: Step) -> Iterator[Remark]:
    name = f"the step “{step.ring}”"
    for reason in dict.fromkeys(refusal.reason for refusal in step.refusals):
        seats = [*dict.fromkeys(each.by for each in step.refusals if each.reason == reason)]
        refuse = f"{join_names(seats)} {'refuse' if seats[1:] else 'refuses'}"
        yield Remark("Refusal", f"{refuse} the work of {name}:", flatten(reason))
    if step.inherited_cut:
        yield Remark("Not read", f"What {name} was handed had to be cut.")
    ways = {ruling["way"] for ruling in step.rulings}
    if "pass_on" in ways:
        yield Remark("Overruled", f"The work of {name} was refused, and a person passed it on.")
    if step is reported.steps[-1] or not step.solution:
        return
    if "choose" in ways:
        yield Remark("No agreement", f"The panel of {name} did not agree, so a person chose.")
    for objection in step.objections or []:
        yield Remark("Auditor", f"The auditor of {name} objects:", flatten(objection))
    if any(finding.flawed for finding in step.solution.findings):
        yield Remark("Failed citation", f"Evidence that {name} cited failed its check.")
