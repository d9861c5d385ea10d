"""JSON as a solution gives it, and a JSON Schema as a task's check."""

from __future__ import annotations

import json
from typing import Any, NoReturn

from tournaments.text.code_blocks import fenced


def read_json(text: str) -> Any:
    """Raises ValueError for whatever a strict reader would refuse, or two could read apart."""
    try:
        return json.loads(text, parse_constant=_refuse_constant, object_pairs_hook=_once_each)
    except RecursionError:
        raise ValueError("It is nested too deeply") from None


def is_json(text: str) -> bool:
    try:
        read_json(text)
    except ValueError:
        return False
    return True


def is_schema(check: str) -> bool:
    """Tells a JSON Schema from Python, in which a lone object would check nothing."""
    return check.lstrip().startswith("{") and is_json(check)


def find_json(solution: str) -> str:
    """Gives the first block of JSON, or else the whole text."""
    if is_json(solution):
        return solution.strip()
    blocks = fenced(solution)
    found = (each.code for label in ("json", "") for each in blocks if each.language == label)
    return next(found, solution).strip()


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}")


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("An object has one key twice")
    return found
