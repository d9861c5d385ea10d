"""How far to trust an answer: its grade, with this run's reasons."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from tournaments.protocol.history import Doubt, Grade
from tournaments.reports.briefs.agreement import list_movers
from tournaments.reports.briefs.brief import Remark, Trust
from tournaments.reports.briefs.wording import (
    flatten,
    join_names,
    spell,
    spell_with,
    start_sentence,
    write_number,
)
from tournaments.reports.shape import Report

_ADVICE: dict[Grade | None, str] = {
    "firm": "The highest of three grades. It is a sound basis for acting, if what it rests on "
    "is true.",
    "likely": "The middle of three grades. It is probably right. Before you act, check what it "
    "rests on, and anything that stands against it.",
    "contested": "The lowest of three grades. Do not act on it until someone has checked what "
    "stands against it.",
    None: "This result is from before Verdion graded its answers.",
}
# The grade counts agreement, and knows nothing of a file that was not read.
_FIRM_BUT = "The highest of three grades. Still, read what stands against it before you act."
_DOUBTS: dict[Doubt, str] = {
    "open_challenge": "an objection is still open",
    "missing_judge": "a missing vote could have changed the result",
    "minority": "no majority wrote it or came round to it",
    "votes_against": "it did not win every vote",
    "other_drafts": "not every first draft had this answer",
    "few_drafts": "fewer than three drafts stand behind it",
    "missing_draft": "a draft never came in",
    "untested_draft": "the judges did not weigh it against every other draft",
    "check": "a draft failed the check, or could not be checked",
    "citation": "a citation failed its check",
    "audit": "the auditor objects",
    "unread_part": "no reviewer read all of the files",
    "unpooled": "the findings were not pooled, so agreement may have been missed",
    "unexamined": "fewer than two examiners judged some finding",
    "open_findings": "the examiners did not settle every finding",
}
_REVIEW_DOUBTS: dict[Doubt, str] = {
    "few_drafts": "fewer than three reviews stand behind it",
    "missing_draft": "a review never came in",
    "citation": "a finding that stands has no checked citation",
}
_KINDS = {"human": ("person", "people"), "program": ("program", "programs")}


def weigh(reported: Report, opposed: bool) -> Trust:
    grade = reported.grade
    reasons = [*_explain_moves(reported), *_explain_steps(reported)]
    for first in (reported.ranking or [])[:1]:
        in_favour = [said for said in first.arguments if said not in first.criticisms]
        reasons += [Remark("", "A judge's reason:", flatten(said)) for said in in_favour[-1:]]
    said = _explain_doubts(reported), _count_models(reported), reported.depth_note
    reasons += [Remark("", text) for text in (*said, describe_panel(reported)) if text]
    word = grade.capitalize() if grade else "Not graded"
    advice = _FIRM_BUT if grade == "firm" and opposed else _ADVICE[grade]
    return Trust(word, advice, reported.firmness or "", reasons, grade)


def describe_panel(reported: Report) -> str:
    """Explains the only words of Verdion's own that a brief uses."""
    if reported.ranking:
        return "A panel of judges compared the options two at a time, voting on each pair."
    if reported.findings is not None:
        return (
            "Each member of a panel listed its findings alone. Examiners then judged each "
            "finding, without knowing who had found it, or how many."
        )
    if reported.steps:
        steps = spell_with(len(reported.steps), "step", "steps")
        if (begun := sum(bool(step.run) for step in reported.steps)) < len(reported.steps):
            steps = f"{spell(begun)} of its {steps}"
        return (
            f"The work went through {steps}. At each, the members of a panel drafted answers "
            "alone, and judged them without knowing who wrote which."
        )
    return (
        "Each member of a panel drafted an answer alone. "
        "The panel then judged the drafts, without knowing who wrote which."
    )


def _explain_doubts(reported: Report) -> str:
    # Options have no drafts, and their judges' votes are no substitute.
    words = _DOUBTS if reported.findings is None else _DOUBTS | _REVIEW_DOUBTS
    words = words | ({"few_drafts": "it rests on votes alone"} if reported.ranking else {})
    implied = ["other_drafts"] if "minority" in reported.doubts else []
    doubts = [words[doubt] for doubt in reported.doubts if doubt not in implied]
    return f"It is not graded higher because {', and '.join(doubts)}." if doubts else ""


def _explain_moves(reported: Report) -> Iterator[Remark]:
    began = defaultdict[str, list[str]](list)
    for mover in (movers := sorted(list_movers(reported), key=lambda each: each.seat)):
        is_number = reported.answer_form == "number"
        began[write_number(mover.began) if is_number else mover.began].append(mover.seat)
    for start, seats in began.items():
        if start:
            yield Remark("", f"{join_names(seats)} came round to it, after first answering", start)
        else:
            yield Remark("", f"{join_names(seats)} began elsewhere, and came round to it.")
    if persuaded := next((mover for mover in movers if mover.reason), None):
        yield Remark("", f"What persuaded {persuaded.seat}:", flatten(persuaded.reason))


def _explain_steps(reported: Report) -> Iterator[Remark]:
    if not (reported.grade and reported.steps[1:]):
        return
    yield Remark(
        "", "The count above is of the last step, whose members all read the same earlier work."
    )
    weakest = [f"“{step.ring}”" for step in reported.steps if step.grade == reported.grade]
    if len(weakest) < len(reported.steps):
        names = join_names(dict.fromkeys(weakest))
        yield Remark("", f"It has the grade of its weakest step, {names}.")


def _count_models(reported: Report) -> str:
    """Seats of one model share their mistakes, so their agreement counts for less."""
    assert reported.solution
    if reported.ranking:
        return _describe_seats(reported, reported.weights, "judged it")
    if reported.findings is not None:
        took_part = {seat for each in reported.findings for seat in each.found_by}
        return _describe_seats(reported, took_part, "raised its findings")
    camps = [camp.holders for camp in reported.camps or [] if camp.stance == "agrees"]
    holders = {seat for seats in camps or [reported.solution.holders] for seat in seats}
    return _describe_seats(reported, holders, "behind it")


def _describe_seats(reported: Report, names: Collection[str], did: str) -> str:
    seats = [seat for name, seat in reported.seats.items() if name in names]
    models = [seat.model or "unnamed" for seat in seats if seat.kind == "model"]
    kinds = Counter(seat.kind for seat in seats if seat.kind != "model")
    parts = [spell_with(number, *_KINDS[kind]) for kind, number in kinds.items()]
    if distinct := sorted(set(models)):
        counted = spell_with(len(distinct), "AI model", "different AI models")
        parts.insert(0, f"{counted} ({', '.join(distinct)})")
    if not parts:
        return ""
    if did == "behind it":
        did = f"{'stands' if len(distinct) + kinds.total() == 1 else 'stand'} behind it"
    said = f"{start_sentence(join_names(parts))} {did}."
    if len(distinct) == 1 < len(models):
        said += f" Its {spell(len(models))} copies share their mistakes, so they count for less."
    return said
