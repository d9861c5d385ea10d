"""The JSON that a model is to reply with. It writes fields in order, so a verdict comes late.

No field is named for thinking or reasoning, since some providers refuse such a request.
"""

from __future__ import annotations

from typing import Any

from judging.contract import (
    STEPS_AT_ONCE,
    ExamineRequest,
    MapRequest,
    PoolRequest,
    Request,
    ReviseRequest,
)
from judging.prompts.offers import has_unseen_files, offered
from tournaments.protocol.replies import MAX_KEY_POINTS, MAX_UNSETTLED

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


_SOLUTION = {"text": _TEXT, "answer": _TEXT, "key_points": _list(_TEXT, MAX_KEY_POINTS)}
_MOST_POINTS = 16
_NOT_FOR_OPTIONS = ("assumed", "conclusion_1", "conclusion_2", "conclusions")
_FIELDS: dict[str, dict[str, Shape]] = {
    "submit": _SOLUTION,
    "revise": {
        "assessment": _TEXT,
        "action": _one_of("back", "keep", "revise"),
        "rebuttal": _TEXT,
        **_SOLUTION,
    },
    "challenge": {
        "assessment": _TEXT,
        "action": _one_of("withdraw", "revise", "keep"),
        **_SOLUTION,
    },
    "combine": _SOLUTION,
    "judge": {
        "errors_1": _TEXT,
        "errors_2": _TEXT,
        "assumed": _TEXT,
        "conclusion_1": _TEXT,
        "conclusion_2": _TEXT,
        # Given a true-or-false field, small models call even opposite answers the same. Given
        # "agree" or "conflict", they take any other wording for a conflict.
        "conclusions": _one_of("same answer", "different answers"),
        "explanation": _TEXT,
        "objection": _TEXT,
        "verdict": _one_of("@1", "@2", "tie", "neither"),
        "insight": _TEXT,
    },
    "frame": {"text": _TEXT},
    "review": {"reason": _TEXT, "decision": _one_of("accept", "refuse")},
    "audit": {"evidence": _TEXT, "objections": _list(_TEXT, 12)},
    "relate": {"reason": _TEXT, "relation": _one_of("unrelated", "contradicts", "same")},
}


def phase(request: Request) -> str:
    """Name the prompt. Asking for a step apart from the solution gives each reply one shape."""
    context = request.context
    if request.kind == "revise" and "challenge" in context:
        return "challenge"
    if request.kind == "combine" and "review" in context:
        return "sum_up"
    is_review = request.kind == "submit" and request.task.answer_form == "findings"
    if is_review and (context.get("part") or all(f["text"] for f in context.get("files", []))):
        return "find"
    unseen = request.kind == "submit" and has_unseen_files(context)
    if context.get("steps_left") and unseen and "returned" not in context:
        return "look"
    return "find" if is_review else request.kind


def is_leading(request: ReviseRequest) -> bool:
    return bool(request.context.get("leading", request.own == request.leader))


def rebuts(request: Request) -> bool:
    """Say whether a rebuttal would reach judges, as it does only between the rounds of rules 3."""
    return "leading" in request.context


def in_markdown(request: Request) -> bool:
    """A long text in a JSON string loses its backslashes. A plan is nearly all structure."""
    writes = phase(request) in ("submit", "revise", "challenge", "combine", "find", "sum_up")
    return writes and not request.context.get("planning")


def schema(request: Request) -> Shape | None:
    if in_markdown(request):
        return None
    if isinstance(request, MapRequest):
        return _map([f"@{solution.label}" for solution in request.solutions])
    if isinstance(request, PoolRequest | ExamineRequest):
        return _on_findings(request)
    if phase(request) == "look":
        return _look(request)
    fields = _FIELDS[phase(request)]
    if not rebuts(request):
        fields = {name: field for name, field in fields.items() if name != "rebuttal"}
    if phase(request) in ("submit", "revise", "challenge"):
        fields = fields | {"plan": _plan(request.context["planning"])}
    if phase(request) == "judge" and offered(request):
        fields = {"python": _TEXT} | fields
    if request.context.get("choosing"):
        fields = {name: field for name, field in fields.items() if name not in _NOT_FOR_OPTIONS}
    return _object(**fields)


def blank(field: Shape) -> object:
    if field["type"] == "object":
        return {name: blank(each) for name, each in field["properties"].items()}
    if field["type"] == "array":
        return [blank(field["items"])]
    return BLANK if field["type"] == "string" else 0


def _look(request: Request) -> Shape:
    tool = _one_of(*dict.fromkeys(["search", "read", "sql", *offered(request), "done"]))
    step = _object(tool=tool, query=_TEXT, file=_TEXT, line=_NUMBER, lines=_NUMBER)
    return _object(goal=_TEXT, steps=_list(step, STEPS_AT_ONCE) | {"minItems": 1})


def _map(labels: list[str]) -> Shape:
    quotes = _list(_object(label=_one_of(*labels), quote=_TEXT), len(labels))
    # Small models leave a list empty if they may. Made to give each draft's stance on each point,
    # they invent disputes.
    some: Shape = quotes | {"minItems": 1}
    point = _object(**{"statement": _TEXT, "for": some, "against": quotes})
    members = _list(_one_of(*labels), len(labels)) | {"minItems": 1}
    camp = _object(conclusion=_TEXT, labels=members, choose_if=_TEXT)
    return _object(
        # Each draft's conclusion is copied out first, or they mix the drafts up.
        conclusions=_object(**dict.fromkeys(labels, _TEXT)),
        camps=_list(camp, len(labels)) | {"minItems": 1},
        crux=_TEXT,
        points=_list(point, _MOST_POINTS),
        assumptions=_list(_TEXT, MAX_UNSETTLED),
        unsettled=_list(_TEXT, MAX_UNSETTLED),
        title=_TEXT,
    )


def _on_findings(request: PoolRequest | ExamineRequest) -> Shape:
    most = len(request.findings)
    if isinstance(request, PoolRequest):
        return _object(groups=_list(_object(problem=_TEXT, ids=_list(_TEXT, most)), most))
    verdict = _object(
        id=_one_of(*(each.id for each in request.findings)),
        reason=_TEXT,
        **{"output": _TEXT} if request.context.get("steps") else {},
        verdict=_one_of("holds", "minor", "wrong", "unsure"),
        severity=_one_of("high", "medium", "low"),
    )
    return _object(**{"python": _TEXT} if offered(request) else {}, verdicts=_list(verdict, most))


def _plan(planning: dict[str, Any]) -> Shape:
    rings, most = planning["rings"], planning["most"]
    topic = _one_of(*dict.fromkeys(topic for ring in rings for topic in ring["topics"]))
    ring = _one_of(*(ring["ring"] for ring in rings))
    subtask = _object(id=_TEXT, task=_TEXT, topic=topic, needs=_list(_TEXT, most), ring=ring)
    return _list(subtask, most)
