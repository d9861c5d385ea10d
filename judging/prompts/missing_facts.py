"""The prompt that asks what a task leaves out. It belongs to no run, and so to no request."""

from __future__ import annotations

from typing import Any

from judging.prompts import Wording, _mark, _render


def _require(**fields: Any) -> dict[str, Any]:
    closed = {"required": [*fields], "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


_TEXT = {"type": "string"}
SCHEMA = _require(missing={"type": "array", "items": _require(question=_TEXT, why=_TEXT)})


def word_prompt(values: dict[str, Any], secret: str) -> Wording:
    mark = _mark(_render("missing_facts.user.txt", values, ""), secret)
    system, user = (_render(f"missing_facts.{to}.txt", values, mark) for to in ("system", "user"))
    return Wording(system.strip(), "", user.strip())
