"""Prompts for model neurons. The words are in the files beside this one."""

from __future__ import annotations

import json
from hashlib import blake2b
from pathlib import Path
from typing import Any

from django.template import Context, Engine

from judging.contract import Request

_FOLDER = Path(__file__).parent
_ENGINE = Engine(dirs=[str(_FOLDER)], autoescape=False)
BIASES = {path.stem: path.read_text("utf-8").strip() for path in _FOLDER.glob("biases/*.txt")}
BLANK = "..."

_TEXT = {"type": "string"}
_SOLUTION = {"text": _TEXT, "answer": _TEXT, "key_points": {"type": "array", "items": _TEXT}}
# A model writes fields in this order, so the working comes before the conclusion.
_FIELDS: dict[str, dict[str, Any]] = {
    "submit": _SOLUTION,
    "revise": {"action": {"type": "string", "enum": ["keep", "back", "revise"]}, **_SOLUTION},
    "judge": {
        "explanation": _TEXT,
        "verdict": {"type": "string", "enum": ["first", "second", "tie", "neither"]},
        # Given a true-or-false field, small models call even opposite answers the same.
        "conclusions": {"type": "string", "enum": ["different", "same"]},
        "insight": _TEXT,
    },
    "frame": {"text": _TEXT},
    "review": {"reason": _TEXT, "decision": {"type": "string", "enum": ["accept", "refuse"]}},
}


def system(request: Request, bias: str) -> str:
    bias = BIASES.get(bias.strip().lower(), bias)
    return _render(f"{request.kind}.system.txt", request, bias=bias)


def user(request: Request) -> str:
    """It ends with the reply's shape, which is all that a server that ignores schemas passes on."""
    shape = json.dumps(_blank(schema(request)))
    return _render(f"{request.kind}.user.txt", request, shape=shape)


def schema(request: Request) -> dict[str, Any]:
    fields = _FIELDS[request.kind]
    if (planning := request.context.get("planning")) and request.kind in ("submit", "revise"):
        fields = fields | {"plan": _plan(planning["rings"])}
    return _object(fields)


def _plan(rings: list[dict[str, Any]]) -> dict[str, Any]:
    topics = list(dict.fromkeys(topic for ring in rings for topic in ring["topics"]))
    subtask = {
        "id": _TEXT,
        "task": _TEXT,
        "topic": _TEXT | {"enum": topics},
        "needs": {"type": "array", "items": _TEXT},
        "ring": _TEXT | {"enum": [ring["ring"] for ring in rings]},
    }
    return {"type": "array", "items": _object(subtask)}


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _blank(field: dict[str, Any]) -> object:
    if field["type"] == "object":
        return {name: _blank(each) for name, each in field["properties"].items()}
    return [_blank(field["items"])] if field["type"] == "array" else BLANK


def _render(name: str, request: Request, **more: str) -> str:
    # A hash of everything fenced, so that no solution can hold the line that closes its fence.
    mark = blake2b(request.model_dump_json().encode(), digest_size=4).hexdigest()
    values = {**request.context, **dict(request), "mark": mark, **more}
    return _ENGINE.get_template(name).render(Context(values, autoescape=False)).strip()
