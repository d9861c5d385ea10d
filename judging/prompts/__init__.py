"""Prompts for model neurons. The words are in the files beside this one."""

from __future__ import annotations

import json
from hashlib import blake2b
from pathlib import Path
from typing import Any

from django.template import Context, Engine

from judging.contract import Request
from judging.prompts.shapes import BLANK, blank, phase, schema
from tournaments.protocol.handoffs import cut

_FOLDER = Path(__file__).parent
_TRAIL = 20_000  # characters
_ENGINE = Engine(dirs=[str(_FOLDER)], autoescape=False)
BIASES = {path.stem: path.read_text("utf-8").strip() for path in _FOLDER.glob("biases/*.txt")}

__all__ = ["BIASES", "BLANK", "phase", "schema", "system", "user"]


def system(request: Request, bias: str) -> str:
    bias = BIASES.get(bias.strip().lower(), bias)
    return _render(f"{phase(request)}.system.txt", request, bias=bias)


def user(request: Request) -> str:
    """It ends with the reply's shape, which is all that a server that ignores schemas passes on."""
    shape = json.dumps(blank(schema(request)))
    return _render(f"{phase(request)}.user.txt", request, shape=shape)


def _render(name: str, request: Request, **more: str) -> str:
    # A hash of everything fenced, so that no solution can hold the line that closes its fence.
    mark = blake2b(request.model_dump_json().encode(), digest_size=4).hexdigest()
    values = {**request.context, **dict(request), "mark": mark, **more}
    values["steps"] = _within_room(request.context.get("steps", []))
    return _ENGINE.get_template(name).render(Context(values, autoescape=False)).strip()


def _within_room(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A whole trail would outgrow a small context window. The latest steps keep most."""
    shown, room = [], _TRAIL
    for step in reversed(steps):
        shown.append(step | {"output": cut(step["output"], max(room, _TRAIL // 50))})
        room -= len(step["output"])
    return shown[::-1]
