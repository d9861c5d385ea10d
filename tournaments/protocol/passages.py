"""Texts shortened to the room that they have. A cut always says that it is one."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.phrases import (
    FIRST_WORDS,
    Phrased,
    fill,
    join,
    parts_of,
    say,
    size,
    unphrased,
)
from tournaments.protocol.replies import Json, clip

LINE = 200


def cut(text: str, room: int) -> str:
    """Shorten a text and say so in words, where no replay has to arrive at the result."""
    left = len(text) - room
    return text[:room] + fill(FIRST_WORDS["cut"], {"left_out": left}) if left > 0 else text


def fit(text: Phrased, room: int) -> Phrased:
    if size(text) <= room:
        return text
    kept: list[Phrased] = []
    left = room
    for part in parts_of(text):
        if size(part) > left:
            kept.append(unphrased(part)[:left])
            break
        kept.append(part)
        left -= size(part)
    return join(*kept, say("cut", left_out=size(text) - room))


def passage(solution: Json, room: int) -> Json:
    answer = solution["answer"] and clip(solution["answer"], LINE)
    return {"text": fit(solution["text"], room), "answer": answer}


def passages(positions: Sequence[Json], room: int) -> list[Json]:
    return [{"label": p["position"], **passage(p, room // len(positions))} for p in positions]
