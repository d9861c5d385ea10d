"""Which tools a model is offered. A step replaces its reply, so declining costs no call."""

from __future__ import annotations

import json
from typing import Any

from judging.contract import Request
from tournaments.files.contents import SMALL
from tournaments.protocol.passages import cut

_SCHEMA = 1_500  # characters


def offered(request: Request) -> list[str]:
    """A small model may repeat one step until none is left, so a repeat ends the offer."""
    context = request.context
    taken = [json.dumps(step, sort_keys=True) for step in context.get("steps", [])]
    if not context.get("steps_left") or len(set(taken)) < len(taken):
        return []
    for_pages = ["search", "read"] if _long_page(context) else []
    for_files = ["sql"] if request.kind == "submit" and _is_worth_querying(context) else []
    return [*(tool["name"] for tool in context.get("tools", [])), *for_files, *for_pages]


def has_unseen_files(context: dict[str, Any]) -> bool:
    return any(file["text"] is None for file in context.get("files", []) if "url" not in file)


def values(request: Request) -> dict[str, Any]:
    context = request.context
    tools, steps = context.get("tools", []), context.get("steps", [])
    files = [*context.get("files", []), *context.get("pages", [])]
    tried = {step.get("query") for step in steps}
    links = (link for tool in tools for link in tool.get("links", []))
    outside = [s for s in (*steps, *context.get("consulted", [])) if not s.get("failed")]
    return {
        "offered": offered(request),
        "tools": [_described(tool) for tool in tools],
        "unread": next((link for link in links if link not in tried), ""),
        "searched": any(step.get("links") for step in steps),
        "long_page": _long_page(context),
        "has_tables": next((table["name"] for file in files for table in file["tables"]), ""),
        # Judges are shown every calculation anyway, and findings are hard for a small model.
        "cites": bool(files) or any(step["tool"] != "python" for step in outside),
    }


def _is_worth_querying(context: dict[str, Any]) -> bool:
    """Say whether files that go whole have a table, or more than a model could count by eye."""
    files = context.get("files", [])
    has_much = any(file["tables"] or len(file["text"] or "") > SMALL for file in files)
    return has_much and not has_unseen_files(context)


def _long_page(context: dict[str, Any]) -> str:
    """The name of the latest snapshot that the author may not have seen whole."""
    handed = [file for file in context.get("files", []) if "url" in file and not file["text"]]
    cut_short = [page for page in context.get("pages", []) if not page["text"]]
    return next((page["name"] for page in reversed([*handed, *cut_short])), "")


def _described(tool: dict[str, Any]) -> dict[str, Any]:
    if "arguments" not in tool:
        return tool
    return tool | {"arguments": cut(json.dumps(tool["arguments"], ensure_ascii=False), _SCHEMA)}
