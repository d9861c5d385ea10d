"""The JSON that a model is to reply with. It writes fields in order, so a verdict comes late.

No field is named for thinking or reasoning, since some providers refuse such a request.
"""

from __future__ import annotations

from typing import Any

from judging.contract import MapRequest, Request
from judging.prompts.offers import offered

BLANK = "..."
Shape = dict[str, Any]
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}


def _one_of(*names: str) -> Shape:
    return {"type": "string", "enum": list(names)}


def _list(item: Shape, most: int) -> Shape:
    """In a list with no end, a small model repeats itself until its tokens run out."""
    return {"type": "array", "items": item, "maxItems": most}


def _object(**fields: Shape) -> Shape:
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


_SOLUTION = {"text": _TEXT, "answer": _TEXT, "key_points": _list(_TEXT, 4)}
_SAMENESS = ("conclusion_1", "conclusion_2", "conclusions")
_FIELDS: dict[str, dict[str, Shape]] = {
    "look": {
        "goal": _TEXT,
        "tool": _one_of("search", "read", "sql", "done"),
        "query": _TEXT,
        "file": _TEXT,
        "line": _NUMBER,
    },
    "submit": _SOLUTION,
    "combine": _SOLUTION,
    "revise": {"action": _one_of("keep", "back", "revise"), **_SOLUTION},
    "judge": {
        "errors_1": _TEXT,
        "errors_2": _TEXT,
        "conclusion_1": _TEXT,
        "conclusion_2": _TEXT,
        # Given a true-or-false field, small models call even opposite answers the same. Given
        # "agree" or "conflict", they take any other wording for a conflict.
        "conclusions": _one_of("same answer", "different answers"),
        "explanation": _TEXT,
        "verdict": _one_of("@1", "@2", "tie", "neither"),
        "insight": _TEXT,
    },
    "frame": {"text": _TEXT},
    "review": {"reason": _TEXT, "decision": _one_of("accept", "refuse")},
    "audit": {"evidence": _TEXT, "objections": _list(_TEXT, 12)},
    "relate": {"reason": _TEXT, "relation": _one_of("unrelated", "contradicts", "same")},
}


def phase(request: Request) -> str:
    """A model is asked either for a step or for its solution, so that each reply has one shape."""
    context = request.context
    attached = (file for file in context.get("files", []) if "url" not in file)
    unseen = request.kind == "submit" and any(f["text"] is None or f["tables"] for f in attached)
    return (
        "look"
        if context.get("steps_left") and unseen and "returned" not in context
        else request.kind
    )


def in_markdown(request: Request) -> bool:
    """A long text in a JSON string loses its backslashes. A plan is nearly all structure."""
    writes = phase(request) in ("submit", "revise", "combine")
    return writes and not request.context.get("planning")


def schema(request: Request) -> Shape | None:
    if in_markdown(request):
        return None
    if isinstance(request, MapRequest):
        return _map([f"@{solution.label}" for solution in request.solutions])
    fields = _FIELDS[phase(request)]
    if phase(request) in ("submit", "revise"):
        fields = fields | {"plan": _plan(request.context["planning"])}
    if phase(request) == "look":
        names = dict.fromkeys(["search", "read", "sql", *offered(request), "done"])
        fields = fields | {"tool": _one_of(*names)}
    if phase(request) == "judge" and offered(request):
        fields = {"python": _TEXT} | fields
    if request.context.get("choosing"):
        fields = {name: field for name, field in fields.items() if name not in _SAMENESS}
    return _object(**fields)


def blank(field: Shape) -> object:
    if field["type"] == "object":
        return {name: blank(each) for name, each in field["properties"].items()}
    if field["type"] == "array":
        return [blank(field["items"])]
    return BLANK if field["type"] == "string" else 0


def _map(labels: list[str]) -> Shape:
    quotes = _list(_object(label=_one_of(*labels), quote=_TEXT), len(labels))
    # Small models leave a list empty if they may. Made to give each draft's stance on each point,
    # they invent disputes.
    some: Shape = quotes | {"minItems": 1}
    point = _object(**{"statement": _TEXT, "for": some, "against": quotes})
    # The main conclusion is asked for draft by draft, or they mix the drafts up.
    reached = _one_of("same answer", "different answer", "no answer")
    return _object(
        conclusions=_object(**dict.fromkeys(labels, _TEXT)),
        main=_TEXT,
        compared=_object(**dict.fromkeys(labels, reached)),
        points=_list(point, 9),
        unsettled=_list(_TEXT, 3),
    )


def _plan(planning: dict[str, Any]) -> Shape:
    rings, most = planning["rings"], planning["most"]
    topic = _one_of(*dict.fromkeys(topic for ring in rings for topic in ring["topics"]))
    ring = _one_of(*(ring["ring"] for ring in rings))
    subtask = _object(id=_TEXT, task=_TEXT, topic=topic, needs=_list(_TEXT, most), ring=ring)
    return _list(subtask, most)
