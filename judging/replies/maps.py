"""From the map that a model was asked for to the contract's, whose labels are bare."""

from __future__ import annotations

import re
from typing import Any

from judging.replies.empty_notes import read_note

_MARK = re.compile(r"\A\s*(?:draft\s*)?@?", re.IGNORECASE)


def read_map(given: dict[str, Any]) -> dict[str, Any]:
    """Read what is usable. Points of another shape are left for the contract to refuse."""
    camps = [_camp(each) for each in _listed(given.get("camps")) if isinstance(each, dict)]
    read = given | {"camps": camps}
    read |= {name: read_note(given.get(name)) for name in ("crux", "title")}
    for name in ("assumptions", "unsettled"):
        read[name] = [read_note(each) for each in _listed(given.get(name))]
    if len(camps) == 1:
        read["crux"] = camps[0]["choose_if"] = ""
    if isinstance(points := given.get("points", [] if camps else None), list):
        read["points"] = _unmarked([*_main_point(camps, given.get("conclusions")), *points])
    return read


def _camp(given: dict[str, Any]) -> dict[str, Any]:
    labels = given.get("labels")
    named = re.findall(r"\d+", labels) if isinstance(labels, str) else _listed(labels)
    return given | {"labels": [*map(_bare, named)], "choose_if": read_note(given.get("choose_if"))}


def _main_point(camps: list[dict[str, Any]], quotes: object) -> list[dict[str, Any]]:
    """Make a point of the largest camp's conclusion, which the other camps are against."""
    if not (camps and isinstance(quotes, dict)):
        return []
    largest = max(camps, key=lambda camp: len(camp["labels"]))
    placed = {label for camp in camps for label in camp["labels"]}
    point: dict[str, Any] = {"statement": largest["conclusion"], "for": [], "against": []}
    for label, quote in quotes.items():
        if _bare(label) in placed and isinstance(quote, str):
            side = "for" if _bare(label) in largest["labels"] else "against"
            point[side].append({"label": label, "quote": quote})
    return [point]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _bare(label: object) -> str:
    return _MARK.sub("", str(label)).strip()


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return [_unmarked(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: _bare(each) if key == "label" else _unmarked(each) for key, each in value.items()}
