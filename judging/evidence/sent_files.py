"""What one request holds of the task's files: those that fit, and passages from the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from judging.evidence import diffs
from tournaments.files import attachments
from tournaments.files.allowances import WITHOUT_LONG_FILES, Allowance, allowance_of
from tournaments.files.attachments import File
from tournaments.models import Assignment
from tournaments.protocol.passages import cut

_SENT = ("name", "lines", "opening", "text", "tables", "notes", "url", "read_at")
_AROUND = 5  # lines on each side of a citation
_MOST_QUOTED = 20  # lines


def context(assignment: Assignment, allowance: Allowance) -> dict[str, Any]:
    files = assignment.run.task.files
    if part := assignment.brief["context"].get("part"):
        if not is_skimming(assignment):
            spans = [span | _read_span(files, span) for span in part["spans"]]
            unread = as_sent([file | {"text": None} for file in files])
            return {"files": unread, "part": part | {"spans": spans}}
        # It was refused as too long, so the seat looks through the files in steps.
        return {"part": None} | _fit(assignment, allowance)
    return _fit(assignment, allowance)


def is_skimming(assignment: Assignment) -> bool:
    """Say whether a reviewer is sent less than every line that it is to review."""
    run = assignment.run
    member, files = run.member(assignment.seat), run.task.files
    if "part" in assignment.brief["context"]:
        return bool(member.shortenings)
    return len(allowance_of(member, files).whole) < len(files)


def _fit(assignment: Assignment, allowance: Allowance) -> dict[str, Any]:
    files = assignment.run.task.files
    texts = {file["name"]: _read_whole(file) for file in files if file["name"] in allowance.whole}
    given = {"files": as_sent([file | {"text": texts.get(file["name"])} for file in files])}
    if assignment.work not in WITHOUT_LONG_FILES:
        given["passages"] = _find_passages(files, allowance, assignment.brief)
    return {key: value for key, value in given.items() if value}


def as_sent(files: Sequence[File]) -> list[File]:
    return [{name: file[name] for name in _SENT if name in file} for file in files]


def _find_passages(files: Sequence[File], allowance: Allowance, shown: object) -> list[File]:
    """List the lines round each citation in `shown`, from the files that do not go whole.

    They come in the files' order, so they tell nothing of which solution cites them.
    """
    unseen = {file["name"]: file for file in files if file["name"] not in allowance.whole}
    places = sorted({place for place in _cited(shown) if place[0] in unseen}) if unseen else []
    passages: list[File] = []
    for name, file in unseen.items():
        spans = [(first, last) for cited, first, last in places if cited == name]
        lines = _read_lines(file, spans)
        kept: dict[int, str] = {}
        for first, last in spans:
            kept |= _nearest(lines, first, last, allowance.trail // len(places))
        for number, text in sorted(kept.items()):
            if number - 1 in kept:
                passages[-1]["text"] += f"\n{text}"
            else:
                passages.append({"file": name, "line": number, "text": text})
    return passages


def _read_span(files: Sequence[File], span: dict[str, Any]) -> dict[str, str]:
    """Give a span its text, and in a diff the changed file that it begins in."""
    file = next(each for each in files if each["name"] == span["file"])
    lines = islice(attachments.lines(file, span["first"]), span["last"] - span["first"] + 1)
    change = diffs.changes_in(file).get(span["first"])
    return {"text": "\n".join(text for _, text in lines)} | (
        {"path": change.path} if change else {}
    )


def _read_whole(file: File) -> str:
    return file["text"] or "\n".join(text for _, text in attachments.lines(file))


def _cited(value: Any) -> Iterator[tuple[str, int, int]]:
    """Yield the file, the first line and the last of each place that is cited, at any depth."""
    if isinstance(value, list):
        for each in value:
            yield from _cited(each)
    elif isinstance(value, dict):
        if value.get("file") and isinstance(line := value.get("line") or value.get("place"), int):
            yield value["file"], line, line + min(value.get("quote", "").count("\n"), _MOST_QUOTED)
        yield from _cited([*value.values()])


def _read_lines(file: File, spans: Sequence[tuple[int, int]]) -> dict[int, str]:
    """Unpack each piece of the file once, and only if a span needs it."""
    wanted = {n for first, last in spans for n in range(first - _AROUND, last + _AROUND + 1)}
    lines: dict[int, str] = {}
    start, piece = 0, list[str]()
    for number in sorted(n for n in wanted if 1 <= n <= file["lines"]):
        if number >= start + len(piece):
            start, piece = next(attachments.pieces(file, line=number))
        lines[number] = piece[number - start]
    return lines


def _nearest(lines: dict[int, str], first: int, last: int, room: int) -> dict[int, str]:
    """Keep the cited lines, and then their neighbours for as long as there is room."""
    beside = (n for far in range(1, _AROUND + 1) for n in (last + far, first - far))
    kept: dict[int, str] = {}
    for number in (n for n in (*range(first, last + 1), *beside) if n in lines):
        if len(lines[number]) > room and kept:
            break
        kept[number] = cut(lines[number], room)
        room -= len(lines[number])
    return kept
