"""Prompts for model neurons. The words are in the files beside this one."""

from __future__ import annotations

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
}


def system(request: Request, bias: str) -> str:
    bias = BIASES.get(bias.strip().lower(), bias)
    return _render(f"{request.kind}.system.txt", request, bias=bias)


def user(request: Request) -> str:
    """It ends with the reply's shape, which is all that a server that ignores schemas passes on."""
    blanks = {"string": f'"{BLANK}"', "array": f'["{BLANK}"]'}
    fields = (f'"{name}": {blanks[field["type"]]}' for name, field in _FIELDS[request.kind].items())
    return _render(f"{request.kind}.user.txt", request, shape=f"{{{', '.join(fields)}}}")


def schema(request: Request) -> dict[str, Any]:
    fields = _FIELDS[request.kind]
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _render(name: str, request: Request, **more: str) -> str:
    # A hash of everything fenced, so that no solution can hold the line that closes its fence.
    mark = blake2b(request.model_dump_json().encode(), digest_size=4).hexdigest()
    values = {**request.context, **dict(request), "mark": mark, **more}
    return _ENGINE.get_template(name).render(Context(values, autoescape=False)).strip()
