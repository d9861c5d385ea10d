"""Prompts for model neurons. The words are in the files beside this one.

A prompt has three parts: the task, the instructions (`KIND.system.txt`), and what this request
alone is about (`KIND.user.txt`). Providers cache a prompt's beginning, so the longest constant goes
first. A short task follows the instructions. A long one leads, the same for every kind of request,
and its fences have a mark of their own. Authors have seen that mark, so no solution's fence has it.
"""

from __future__ import annotations

import json
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from django.template import Context, Engine
from django.utils.crypto import salted_hmac

from judging.contract import STEPS_AT_ONCE, CombineRequest, Request, ReviseRequest, Solution
from judging.prompts import offers
from judging.prompts.offers import offered
from judging.prompts.shapes import BLANK, blank, in_markdown, is_leading, phase, rebuts, schema
from tournaments.files.allowances import Allowance
from tournaments.protocol.passages import cut
from tournaments.protocol.replies import MAX_FINDINGS
from tournaments.work_kinds import WORK_KINDS

_FOLDER = Path(__file__).parent
_LEAST_OF_A_STEP = 1 / 50  # of the room for all of them
_LONG_TASK = 2_000  # characters, about as many as a ballot's instructions have
_ENGINE = Engine(dirs=[str(_FOLDER)], autoescape=False, builtins=["judging.prompts.filters"])
BIASES = {path.stem: path.read_text("utf-8").strip() for path in _FOLDER.glob("biases/*.txt")}

__all__ = ["BIASES", "BLANK", "Wording", "in_markdown", "offered", "phase", "schema", "wording"]


class Wording(NamedTuple):
    system: str
    shared: str  # what a run's other requests begin with too, or "" if that is not worth caching
    own: str

    @property
    def user(self) -> str:
        return self.shared + self.own


def wording(
    request: Request,
    bias: str,
    secret: str,
    pictures_shown: int = 0,
    pictures_left_out: int = 0,
    allowance: Allowance | None = None,
) -> Wording:
    """It ends with the reply's shape, which is all that a server that ignores schemas passes on.

    The pictures that are shown belong at the end of the shared part.
    """
    values = _values(request, bias, allowance or Allowance())
    values |= {"pictures_shown": pictures_shown, "pictures_left_out": pictures_left_out}
    task = "_task.txt" if WORK_KINDS[request.kind].has_files else "_bare_task.txt"
    mark = _mark(request.model_dump_json(), secret)
    instructions = _render(f"{phase(request)}.system.txt", values, mark).strip()
    # What the authors looked up comes after the shared part, which their own prompts began with.
    parts = "_consulted.txt", "_passages.txt", f"{phase(request)}.user.txt"
    material = "\n".join(text for name in parts if (text := _render(name, values, mark)).strip())
    for_all = values | {"for_all": True, "has_citations": False}
    unmarked = _render(task, for_all, "")
    if len(unmarked) < _LONG_TASK and not pictures_shown:
        return Wording(instructions, "", (_render(task, values, mark) + material).strip())
    task_mark = _mark(unmarked, secret)
    shared = _render(task, for_all, task_mark)
    notice = _render("_untrusted.txt", for_all, task_mark) if shared != unmarked else ""
    own = f"\n\n# Your instructions\n\n{instructions}\n\n{material.strip()}"
    return Wording(notice.strip(), shared.strip(), own)


def _mark(fenced: str, secret: str) -> str:
    """Any change to what is fenced changes it, in a way that nobody can work out beforehand."""
    return salted_hmac("fence", fenced, secret, algorithm="sha256").hexdigest()[:8]


def _values(request: Request, bias: str, allowance: Allowance) -> dict[str, Any]:
    fields = schema(request)
    values = {**request.context, **dict(request), **offers.values(request)}
    values["bias"] = BIASES.get(bias.strip().lower(), bias)
    values["shape"] = json.dumps(blank(fields)) if fields else ""
    values["steps"] = _within_room(request.context.get("steps", []), allowance.trail)
    values["at_once"], values["piece"] = STEPS_AT_ONCE, allowance.piece
    values["passages"] = [_numbered(p, p["line"]) for p in request.context.get("passages", [])]
    values["files"] = [_numbered(file) for file in request.context.get("files", [])]
    cited = [c for shown in _solutions(request) for f in shown.findings for c in f.citations]
    cited += [c for listed in getattr(request, "findings", []) for c in listed.citations]
    spans = (request.context.get("part") or {}).get("spans", [])
    values["spans"] = [_numbered(span, span["first"]) for span in spans]
    values["has_citations"], values["most_findings"] = bool(cited), MAX_FINDINGS
    values["has_queries"] = any(citation.query for citation in cited)
    if isinstance(request, ReviseRequest):
        values |= {"is_leading": is_leading(request), "rebuts": rebuts(request)}
    if isinstance(request, CombineRequest):
        # A run under earlier rules says nothing about the other drafts.
        pairs = zip_longest(request.others, request.context.get("others", []), fillvalue=None)
        values["other_drafts"] = [{"solution": draft, **(about or {})} for draft, about in pairs]
    return values


def _solutions(request: Request) -> list[Solution]:
    shown = (
        each for _, field in request for each in (field if isinstance(field, list) else [field])
    )
    return [each for each in shown if isinstance(each, Solution)]


def _render(name: str, values: dict[str, Any], mark: str) -> str:
    context = Context(values | {"mark": mark}, autoescape=False, use_l10n=False)
    return _ENGINE.get_template(name).render(context)


def _numbered(file: dict[str, Any], first: int = 1) -> dict[str, Any]:
    """As the tools show lines, which is a prefix that the citation check forgives in a quote."""
    lines = file["text"].split("\n") if file["text"] else []
    return file | {"text": "\n".join(f"{n}: {line}" for n, line in enumerate(lines, first))}


def _within_room(steps: list[dict[str, Any]], room: int) -> list[dict[str, Any]]:
    """A whole trail would outgrow a small context window. The latest steps keep most."""
    shown, least = [], int(room * _LEAST_OF_A_STEP)
    for step in reversed(steps):
        shown.append(step | {"output": cut(step["output"], max(room, least))})
        room -= len(step["output"])
    return shown[::-1]
