"""Read an export that anyone may have written, into all that its page shows.

What the replies lead to is kept apart from what the file only says, so that no page can mistake
the one for the other.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from rings.errors import BadInput
from rings.text import storable
from tournaments.depths import LESS_FIRM
from tournaments.models import MAX_CRITERIA, MAX_TASK, Task
from tournaments.models.runs import MAX_TITLE
from tournaments.protocol.history import Match, View
from tournaments.protocol.replies import Json
from tournaments.reports import check_text, sentences, sources, tiebreak_text, verification
from tournaments.reports.briefs.wording import flatten
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import quote_opening
from tournaments.reports.shape import Report, Written
from tournaments.text.lists import listed
from tournaments.text.markup import shorten
from tournaments.text.phrasebook import worded

MAX_BYTES, MAX_DEPTH = 25_000_000, 60
MAX_SHOWN = 2_000_000  # characters, which bounds the time that its page takes
# Replies cannot show these, but they say what a run lacked, so leaving them out would flatter it.
_SHORTFALLS = ("unopened_links", "limits", "reading", "pictures")


class Asked(BaseModel):
    text: str = Field(max_length=MAX_TASK)
    criteria: str = Field(max_length=MAX_CRITERIA)
    answer_form: str
    check: str = ""
    check_is_hidden: bool = False
    tolerance: str = Field(default="", max_length=40)


class Heard(BaseModel):
    """One match, in words."""

    title: str
    ending: str
    votes: list[tuple[str, str]]  # each with its reasons


class Reading(BaseModel):
    title: str
    asked: Asked
    replayed: Report
    drafts: list[Written]
    rounds: list[tuple[str, list[Heard]]]
    on_trust: list[tuple[str, str]]


def refuse_oversized(size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"An export may have up to {MAX_BYTES // 10**6} MB.")


def read_export(content: bytes) -> Reading:
    """Raises `BadInput` unless it verifies. The time that this takes is up to the file's author."""
    refuse_oversized(len(content))
    try:
        reading = _read(_parse(content))
        write_brief(reading.replayed)
    except verification.Mismatch as mismatch:
        raise BadInput(f"It does not verify. {shorten(str(mismatch), 300)}") from None
    except BadInput as fault:
        raise BadInput(shorten(storable(str(fault)), 300)) from None
    except Exception as error:
        raise BadInput(f"The record is damaged: {shorten(storable(str(error)), 300)}") from None
    if len(reading.model_dump_json()) > MAX_SHOWN:
        raise BadInput(f"Its page would have over {MAX_SHOWN:,} characters, which is the limit.")
    return reading


def _parse(content: bytes) -> Any:
    too_deep = BadInput(f"An export may be nested up to {MAX_DEPTH} levels deep.")
    try:
        record = json.loads(content, parse_float=_read_finite, parse_constant=_read_finite)
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError:
        raise BadInput("It is not UTF-8 text, so it is not a run's full record.") from None
    except ValueError as error:
        raise BadInput(f"It is not JSON, so it is not a run's full record: {error}") from None
    level = [record]
    for _ in range(MAX_DEPTH):
        nests = (each for each in level if isinstance(each, dict | list))
        level = [it for each in nests for it in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise too_deep
    return storable(record)


def _read_finite(text: str) -> float:
    if not abs(number := float(text)) < float("inf"):
        raise ValueError(f"{text[:20]} is no finite number")
    return number


def _read(record: Json) -> Reading:
    replayed, claimed = verification.replay(record), Report.model_validate(record["report"])
    asked = Asked.model_validate(record["task"])
    task = Task(text=asked.text, answer_form=asked.answer_form, tolerance=asked.tolerance)
    task.check_source = asked.check or "hidden" * asked.check_is_hidden
    replayed.title, replayed.asked = task.title, quote_opening(task)
    mapped = replayed.map and replayed.map.title
    replayed.short_title = shorten(flatten(claimed.short_title or mapped or task.title), MAX_TITLE)
    replayed.answer_form = asked.answer_form
    replayed.depth_note = LESS_FIRM if replayed.depth == "quick" else None
    replayed.caveats, replayed.seats = check_text.caveats(task, replayed), claimed.seats
    for key in _SHORTFALLS:
        setattr(replayed, key, getattr(claimed, key))
    view = TypeAdapter(View).validate_python(worded(record.get("view") or {}))
    drafts = [each for each in view.solutions.values() if each.author]
    return Reading(
        title=replayed.short_title or "Untitled",
        asked=asked,
        replayed=replayed,
        drafts=[Written.model_validate(each.told()) for each in drafts],
        rounds=[*_list_rounds(view)],
        on_trust=[(name, said) for name, said in _list_claims(record, claimed) if said],
    )


def _list_rounds(view: View) -> Iterator[tuple[str, list[Heard]]]:
    for round_ in view.rounds:
        yield sentences.round_title(round_), [_hear(view, match) for match in round_.matches()]
    if view.combining and view.combining.match:
        yield "The combined text's final", [_hear(view, view.combining.match)]


def _hear(view: View, match: Match) -> Heard:
    def name(side: Any) -> str:
        author = view.solutions[match.corner(side).solution].author
        return sentences.side(match, side) + (f" (by {author})" if author else "")

    votes = [
        (
            f"{vote.seat}: {sentences.vote(match, vote)}",
            next((flatten(each.explanation) for each in vote.ballots if each.explanation), ""),
        )
        for vote in match.votes
    ]
    title = f"{name('a')} against {name('b')}"
    return Heard(title=title[:1].upper() + title[1:], ending=sentences.ending(match), votes=votes)


def _list_claims(record: Json, claimed: Report) -> Iterator[tuple[str, str]]:
    yield "Ring", claimed.ring
    seats = record.get("neurons", {}).items()
    yield "Panel", ", ".join(f"{seat} ({it['model'] or it['kind']})" for seat, it in seats)
    if started := record.get("started_at"):
        yield "Asked on", f"{datetime.fromisoformat(started):%d %B %Y}".lstrip("0")
    spent = [sentences.count(claimed.calls, "call")]
    if claimed.cost_usd:
        spent.append(sentences.about(Decimal(str(claimed.cost_usd)), claimed.cost_estimated))
    yield "Spent", ", ".join(spent)
    if claimed.files:
        yield "Files", f"{listed(claimed.files)}. An export does not hold its files."
    yield from (("Web page", line) for line in sources.lines(claimed))
    for said in record["task"].get("context", {}).get("clarifications", []):
        yield "Clarification", said
    if "subject.first" in verification.unchecked(record):
        yield "Run 1", "The file has this run's result, but none of its replies."
    yield from (("Decision", said) for said in tiebreak_text.list_decisions(claimed))
    for comment in record.get("comments", []):
        yield "Comment", f"{comment['by'] or 'Someone'}: {comment['text']}"
