"""The JSON that a model is to reply with. It writes fields in order, so working comes first."""

from __future__ import annotations

from typing import Any, get_args

from judging.contract import Request
from tournaments.protocol.replies import Certainty

BLANK = "..."
Shape = dict[str, Any]
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}


def _one_of(*names: str) -> Shape:
    return {"type": "string", "enum": list(names)}


def _list(item: Shape) -> Shape:
    return {"type": "array", "items": item}


def _object(**fields: Shape) -> Shape:
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


_SOLUTION = {"text": _TEXT, "answer": _TEXT, "key_points": _list(_TEXT)}
_CITATION = _object(file=_TEXT, line=_NUMBER, quote=_TEXT, query=_TEXT, result=_TEXT)
_FINDING = _object(
    statement=_TEXT, citations=_list(_CITATION), certainty=_one_of(*get_args(Certainty))
)
_FIELDS: dict[str, dict[str, Shape]] = {
    "look": {
        "thought": _TEXT,
        "tool": _one_of("search", "read", "sql", "done"),
        "query": _TEXT,
        "file": _TEXT,
        "line": _NUMBER,
    },
    "submit": _SOLUTION,
    "revise": {"action": _one_of("keep", "back", "revise"), **_SOLUTION},
    "judge": {
        "explanation": _TEXT,
        "verdict": _one_of("first", "second", "tie", "neither"),
        # Given a true-or-false field, small models call even opposite answers the same.
        "conclusions": _one_of("different", "same"),
        "insight": _TEXT,
    },
    "frame": {"text": _TEXT},
    "review": {"reason": _TEXT, "decision": _one_of("accept", "refuse")},
    "audit": {"working": _TEXT, "objections": _list(_TEXT)},
    "relate": {"reason": _TEXT, "relation": _one_of("unrelated", "contradicts", "same")},
}


def phase(request: Request) -> str:
    """A model is asked either for a step or for its solution, so that each reply has one shape."""
    context = request.context
    unseen = any(file["text"] is None or file["tables"] for file in context.get("files", []))
    return (
        "look"
        if context.get("steps_left") and unseen and "returned" not in context
        else request.kind
    )


def schema(request: Request) -> Shape:
    fields = dict(_FIELDS[phase(request)])
    if phase(request) in ("submit", "revise"):
        if planning := request.context.get("planning"):
            fields["plan"] = _plan(planning["rings"])
        elif request.context.get("files"):
            fields["findings"] = _list(_FINDING)
    return _object(**fields)


def blank(field: Shape) -> object:
    if field["type"] == "object":
        return {name: blank(each) for name, each in field["properties"].items()}
    if field["type"] == "array":
        return [blank(field["items"])]
    return BLANK if field["type"] == "string" else 0


def _plan(rings: list[dict[str, Any]]) -> Shape:
    topic = _one_of(*dict.fromkeys(topic for ring in rings for topic in ring["topics"]))
    ring = _one_of(*(ring["ring"] for ring in rings))
    return _list(_object(id=_TEXT, task=_TEXT, topic=topic, needs=_list(_TEXT), ring=ring))
