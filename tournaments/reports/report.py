"""A run in short: the report that commands print, and its readable form."""

from __future__ import annotations

from collections.abc import Iterator

from rings.errors import Conflict
from tournaments.depths import STANDARD
from tournaments.kinds.registry import kind_of
from tournaments.models import Run, Task, Triage
from tournaments.protocol.replies import Json
from tournaments.reports import check_text, pictures, reading, sentences, sources, tiebreak_requests
from tournaments.reports.briefs import appendix
from tournaments.reports.briefs.blocks import as_markdown, as_text, paragraph
from tournaments.reports.briefs.brief import Brief
from tournaments.reports.briefs.layout import HOW, lay_out
from tournaments.reports.briefs.wording import flatten
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.shape import Report
from tournaments.text.markup import block, bullets, inline, shorten

_ASKED = 420
_KINDS = {"model": "model", "human": "human"}


def read_report(run: Run, blind: bool = False) -> Report:
    """A `blind` report is for a reader who may have a seat, before the run has ended."""
    if run.damage:
        said = {"damage": sentences.DAMAGED if blind else run.damage, "summary": sentences.DAMAGED}
        return Report.model_validate(_about(run, blind) | said)
    reported = Report.model_validate(_about(run, blind) | kind_of(run).report(run, blind))
    if reported.findings is not None:
        decided = Triage.objects.filter(run__code=reported.reviewed_in).order_by("pk")
        reported.triage = dict(decided.values_list("finding", "said"))
    reported.caveats = check_text.caveats(run.task, reported)
    return reported


def report(run: Run, blind: bool = False) -> Json:
    return read_report(run, blind).as_json()


def refuse_damaged(run: Run) -> None:
    if run.damage:
        raise Conflict(sentences.DAMAGED)


def outline(run: Run, blind: bool) -> Json:
    """Gives the report as far as it can be filled in without playing the run."""
    return Report.model_validate(_about(run, blind)).as_json()


def _about(run: Run, blind: bool) -> Json:
    """Reads what is said about a run afresh, since much of it can change after the end."""
    return {
        "run": run.code,
        "kind": run.kind,
        "rules": run.rules,
        "ref": run.ref or None,
        "ring": run.ring_name,
        "depth": run.depth,
        "depth_note": run.depth_note,
        "title": run.task.title,
        "short_title": run.short_title,
        "asked": quote_opening(run.task),
        "answer_form": run.task.answer_form,
        "seats": {} if blind else {seat: _describe_seat(m) for seat, m in run.lineup.items()},
        "answered": run.subject.get("answered"),
        "seed": None if blind else run.seed,
        "status": run.status,
        "stage": None if run.ended else run.stage,
        "cause": run.cause or None,
        "tiebreaks": [] if blind else tiebreak_requests.reports(run),
        "files": [file["name"] for file in run.task.files],
        "file_notes": file_notes(run.task.files),
        "pictures": None if blind else pictures.report(run),
        "reading": [] if blind else reading.report(run),
        **sources.report(run, blind),
        "cautions": run.subject.get("cautions", []),
        "follows_up": run.follows_up and run.follows_up.code,
        "people": [
            {"seat": each.seat, "guest": each.guest, "attendance": each.attendance}
            for each in (run.participants.all() if run.people and not blind else [])
        ],
        "calls": run.calls,
        "input_tokens": run.input_tokens,
        "output_tokens": run.output_tokens,
        "cost_usd": None if run.unpriced_calls else float(run.cost),
        "cost_estimated": bool(run.estimated_calls),
        "started_at": run.started_at.isoformat(),
        "ended_at": run.ended_at and run.ended_at.isoformat(),
    }


def quote_opening(task: Task) -> str:
    return shorten(flatten(task.text[: 4 * _ASKED]), _ASKED)


def _describe_seat(member: Json) -> Json:
    return {"kind": _KINDS.get(member["kind"], "program"), "model": member["model"] or None}


def file_notes(files: list[Json]) -> list[str]:
    return [f"{file['name']}: {note}" for file in files for note in file.get("notes", [])]


def markdown(run: Run) -> str:
    reported = read_report(run)
    brief = write_brief(reported)
    parts = as_markdown(lay_out(brief)), *_explain(run, reported, brief)
    return "\n\n".join(filter(None, parts)) + "\n"


def in_words(run: Run) -> str:
    reported = read_report(run)
    brief = write_brief(reported)
    parts = [
        as_text([*lay_out(brief), paragraph(brief.how and f"{HOW}: {brief.how}")]),
        check_text.in_words(reported),
        *(() if run.damage else kind_of(run).in_words(run, reported)),
        f"{sentences.spend(run)}. In full: verdion export {run} --format markdown",
    ]
    return "\n\n".join(filter(None, parts))


def _explain(run: Run, reported: Report, brief: Brief) -> Iterator[str]:
    """Yields all that follows the brief, in Markdown."""
    if brief.how:
        yield from (f"# {HOW}", inline(brief.how), as_markdown(appendix.lay_out_texts(reported)))
        yield from (*appendix.lay_out_quotes(brief), *check_text.paragraphs(reported))
    if not run.damage:
        yield from kind_of(run).paragraphs(run, reported)
    yield from ("## Task", block(run.task.text))
    if instructions := run.task.context.get("instructions"):
        yield from ("Standing instructions:", block(instructions))
    for turn in run.task.context.get("conversation", []):
        yield from ("Asked earlier:" if turn["role"] == "user" else "Reply:", block(turn["text"]))
    if earlier := run.task.context.get("earlier_result"):
        yield from ("It follows up on:", block(earlier["task"]))
    if run.task.criteria:
        yield from ("Criteria:", block(run.task.criteria))
    yield from check_text.of_task(run.task)
    for clarification in run.task.context.get("clarifications", []):
        yield from ("Clarification:", block(clarification))
    if reported.people:
        yield from (
            "## People",
            bullets(f"{p.seat}: {p.attendance}" for p in reported.people),
        )
    for number, comment in enumerate(run.comments.select_related("user")):
        if number == 0:
            yield "## Comments"
        yield inline(f"{comment.user or 'Someone'}, {comment.at:%Y-%m-%d %H:%M} UTC:")
        yield block(comment.text)
    depth = "" if run.depth == STANDARD else f", {run.depth}"
    yield inline(f"Run {run} of {run.ring_name}{depth}, seed {run.seed}. {sentences.spend(run)}.")
