"""Prompts for model neurons. The words are in the files beside this one."""

from __future__ import annotations

import json
from hashlib import blake2b
from pathlib import Path
from typing import Any

from django.template import Context, Engine

from judging.contract import CombineRequest, Request
from judging.prompts.shapes import BLANK, blank, in_markdown, phase, schema
from tournaments.protocol.handoffs import cut

_FOLDER = Path(__file__).parent
_TRAIL = 20_000  # characters
_FEWEST_WORDS, _CHARACTERS_A_WORD = 200, 7
_ENGINE = Engine(dirs=[str(_FOLDER)], autoescape=False)
BIASES = {path.stem: path.read_text("utf-8").strip() for path in _FOLDER.glob("biases/*.txt")}

__all__ = ["BIASES", "BLANK", "in_markdown", "phase", "schema", "system", "user"]


def system(request: Request, bias: str) -> str:
    bias = BIASES.get(bias.strip().lower(), bias)
    return _render(f"{phase(request)}.system.txt", request, bias=bias)


def user(request: Request) -> str:
    """It ends with the reply's shape, which is all that a server that ignores schemas passes on."""
    fields = schema(request)
    shape = json.dumps(blank(fields)) if fields else ""
    return _render(f"{phase(request)}.user.txt", request, shape=shape)


def _render(name: str, request: Request, **more: str) -> str:
    # A hash of everything fenced, so that no solution can hold the line that closes its fence.
    mark = blake2b(request.model_dump_json().encode(), digest_size=4).hexdigest()
    values = {**request.context, **dict(request), "mark": mark, **more}
    values["steps"] = _within_room(request.context.get("steps", []))
    values["files"] = [_numbered(file) for file in request.context.get("files", [])]
    if isinstance(request, CombineRequest):
        values["most_words"] = _most_words(request)
    context = Context(values, autoescape=False, use_l10n=False)
    return _ENGINE.get_template(name).render(context).strip()


def _numbered(file: dict[str, Any]) -> dict[str, Any]:
    """As the tools show lines, which is a prefix that the citation check forgives in a quote."""
    lines = file["text"].split("\n") if file["text"] else []
    return file | {"text": "\n".join(f"{n}: {line}" for n, line in enumerate(lines, 1))}


def _most_words(request: CombineRequest) -> int:
    """Models keep to a number better than to "not much longer". Short drafts need room to add."""
    longest = max(len(each.text) for each in (request.solution, *request.others))
    return round(max(_FEWEST_WORDS, 1.25 * longest / _CHARACTERS_A_WORD) / 10) * 10


def _within_room(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A whole trail would outgrow a small context window. The latest steps keep most."""
    shown, room = [], _TRAIL
    for step in reversed(steps):
        shown.append(step | {"output": cut(step["output"], max(room, _TRAIL // 50))})
        room -= len(step["output"])
    return shown[::-1]
