"""From the map that a model was asked for to the contract's: a list of points, by bare labels."""

from __future__ import annotations

from typing import Any

_SIDES = {"for": "same answer", "against": "different answer"}


def read_map(given: dict[str, Any]) -> dict[str, Any]:
    """Whatever has another shape is left for the contract to refuse."""
    if isinstance(points := given.get("points"), list):
        return given | {"points": _unmarked([*_main_point(given), *points])}
    return given


def _main_point(given: dict[str, Any]) -> list[dict[str, Any]]:
    quotes, compared = given.get("conclusions"), given.get("compared")
    if not (given.get("main") and isinstance(quotes, dict) and isinstance(compared, dict)):
        return []
    sides = {
        side: [
            {"label": label, "quote": quote}
            for label, quote in quotes.items()
            if str(compared.get(label)).strip().lower() == wanted
        ]
        for side, wanted in _SIDES.items()
    }
    return [{"statement": given["main"], **sides}]


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return [_unmarked(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: str(each).removeprefix("@") if key == "label" else _unmarked(each)
        for key, each in value.items()
    }
