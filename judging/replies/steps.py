"""A step as a model writes it in place of its draft: `TOOL: name`, and then the tool's input."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from judging.contract import STEPS_AT_ONCE
from judging.failures import Unreadable
from judging.prompts import BLANK

_TOOL = re.compile(
    r"^[#>*_` \t]*(?:TOOL|(?<![\s\S])[Tt]ool|\A[#*_`]*[Tt]ool)[*_]*[:：][*_`\" \t]*"
    r"(?P<name>[\w./-]*[^\W_])[*_`\":.]*[ \t]*",
    re.MULTILINE,
)
_ANSWER = re.compile(r"^[#*_ -]*SHORT ANSWER", re.MULTILINE | re.IGNORECASE)
_FENCED = re.compile(r"\s*```[\w-]*[ \t]*\r?\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_PYTHON = re.compile(r"^```py(?:thon)?[ \t]*\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Models go on to imagine the result, and to answer from it.
_END = re.compile(
    r"^(?:[ \t]*```|<<<|[#*_ ]*(?:TOOL|OUTPUT|RESULT|Output|Result|SHORT ANSWER|KEY POINTS)[*_]*:)",
    re.MULTILINE,
)
_NO_TOOL = re.compile(r"^[#*_ ]*TOOL[*_]*:[*_ ]*(?i:none|no tool|n/a)\b.*\n?", re.MULTILINE)
_MOST_LISTED = 50
_PLACE = re.compile(r"(.*?)(?::\s*(?:line )?(\d{1,9}))?")


def read_step(
    text: str, offered: Sequence[str], taken: Sequence[dict[str, Any]], wants_number: bool
) -> dict[str, Any] | None:
    """None if the reply is a draft. `taken`: the steps so far."""
    answers = bool(_ANSWER.search(text))
    if not (found := _TOOL.search(without_no_tool(text))):
        code = wants_number and not answers and "python" in offered and _PYTHON.search(text)
        return {"tool": "python", "query": code[1].strip()} if code else None
    name = found["name"] if found["name"] in offered else found["name"].lower()
    step = _step(name, found.string[found.end() :])
    is_blank = step.get("query") in (BLANK, f"print({BLANK})", f"SELECT {BLANK}")
    retold = any(step.items() <= earlier.items() for earlier in taken)
    if answers and (name not in offered or is_blank or retold):
        return None
    if not offered:
        raise Unreadable("No more tools can be used. Write your answer.")
    return step


def read_look(given: dict[str, Any]) -> dict[str, Any]:
    """Make one call of a list of steps, less its repeats. A small model may give one step bare."""
    listed = given.get("steps")
    if not (isinstance(listed, list) and all(isinstance(step, dict) for step in listed)):
        return given
    steps = [step for n, step in enumerate(listed[:_MOST_LISTED]) if step not in listed[:n]]
    first, *rest = [step for step in steps if step.get("tool") != "done"] or [{"tool": "done"}]
    return {**first, "also": rest[: STEPS_AT_ONCE - 1]}


def without_no_tool(text: str) -> str:
    return _NO_TOOL.sub("", text)


def _step(name: str, rest: str) -> dict[str, Any]:
    fenced = _FENCED.match(rest)
    given = fenced[1] if fenced else _END.split(rest, maxsplit=1)[0]
    if name == "python" and not fenced and (later := _PYTHON.match(rest, len(given))):
        given = later[1]
    if name in ("fetch", "web", "search", "read"):
        given = given.strip().partition("\n")[0].strip("` \r")
    if name == "read" and (place := _PLACE.fullmatch(given)):
        return {"tool": name, "file": place[1], "line": int(place[2] or 1), "lines": 200}
    return {"tool": name, "query": given.strip("\r\n").rstrip()}
