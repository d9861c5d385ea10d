"""Who read how much of the task's files."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, Q, Sum
from django.db.models.functions import Length

from tournaments.files.allowances import WITHOUT_LONG_FILES, allowance_of
from tournaments.models import Assignment, Run
from tournaments.protocol.replies import Json
from tournaments.reports.sentences import count
from tournaments.reports.shape import Reader
from tournaments.text.lists import listed
from tournaments.work_kinds import WORK_KINDS

_READING = [work for work in WORK_KINDS if work not in WITHOUT_LONG_FILES]
_IN_FILES = Q(trail__call__tool__in=["search", "read", "sql"])


def report(run: Run) -> list[Reader]:
    """List the models and programs that have answered, unless all had a few small files whole."""
    files, tools = run.task.files, run.frozen_spec.get("tools", {})
    if not (files or any(tools.get(name) for name in ("fetch", "web", "mcp"))):
        return []
    # Runs of earlier releases did not record how much a seat could take.
    seats = [n for n, each in run.lineup.items() if each.get("file_room") and n not in run.people]
    own = Assignment.objects.filter(Q(run=run) if run.root_id else Q(family=run.pk))
    answered = own.filter(seat__in=seats, work__in=_READING, reply__isnull=False)
    by_seat = defaultdict[str, list[Json]](list)
    for each in (
        answered.exclude(reply__has_key="gap")
        .values("pk", "seat", "key")
        .annotate(
            steps=Count("trail", filter=_IN_FILES),
            lines=Sum("trail__lines_read", filter=_IN_FILES, default=0),
            length=Sum(Length("trail__output"), default=0),
        )
    ):
        by_seat[each["seat"]].append(dict(each))
    readers = [_describe(run, seat, by_seat[seat]) for seat in sorted(by_seat)]
    lacking = any(each.in_part or each.too_long or each.cut for each in readers)
    return readers if lacking or not all(file["text"] for file in files) else []


def lines(readers: Sequence[Reader]) -> list[str]:
    """Give one line for each group of seats that read the same."""
    groups = defaultdict[str, list[str]](list)
    for each in sorted(readers, key=lambda each: len(each.in_part)):
        if had := " ".join(filter(None, [_say_read(each), *_say_losses(each)])):
            groups[had].append(each.seat)
    return [f"{', '.join(seats)} {had}" for had, seats in groups.items()]


def _describe(run: Run, seat: str, trails: Sequence[Json]) -> Reader:
    member, names = run.member(seat), [file["name"] for file in run.task.files]
    allowance = allowance_of(member, run.task.files)
    numbers = (re.fullmatch(r"submit/.+/(\d+)", each["key"]) for each in trails)
    parts = 0 if member.shortenings else max((int(n[1]) for n in numbers if n), default=0)
    return Reader(
        seat=seat,
        whole=[name for name in names if parts or name in allowance.whole],
        **{"parts": parts} if parts else {},
        in_part=[name for name in names if not parts and name not in allowance.whole],
        steps=sum(each["steps"] for each in trails),
        lines=sum(each["lines"] for each in trails),
        too_long=bool(member.shortenings),
        cut=member.kind == "model" and any(each["length"] > allowance.trail for each in trails),
    )


def _say_read(reader: Reader) -> str:
    whole, rest = listed(reader.whole, 3), listed(reader.in_part, 3)
    if not reader.in_part:
        parts = f", in {count(reader.parts, 'part')}" if reader.parts else ""
        return f"got all of {whole}{parts}." if reader.whole else ""
    looked = f"saw only the opening and the cited passages of {rest}."
    if reader.steps:
        steps = count(reader.steps, "step")
        looked = f"looked at {count(reader.lines, 'line')} of {rest}, in {steps}."
    return f"got all of {whole}, and {looked}" if reader.whole else looked


def _say_losses(reader: Reader) -> list[str]:
    if not (reader.whole or reader.in_part):  # It read web pages, and the task has no files.
        return ["read more than fitted in a prompt, so the earliest was cut short."] * reader.cut
    return [
        *["A request with more was refused as too long."] * reader.too_long,
        *["Not all of the steps fitted in a prompt, so the earliest were cut short."] * reader.cut,
    ]
