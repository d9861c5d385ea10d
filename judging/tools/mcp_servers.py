"""The MCP tools on a Ring's allow-list, each named `server.tool`."""

from __future__ import annotations

import json
import threading
import time
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.db import close_old_connections

from judging.failures import Failure
from judging.watchdog import CalledOff
from rings.models import McpServer
from rings.text import storable

_KEPT_SECONDS, _FAULT_KEPT_SECONDS = 600, 30
_lock = threading.Lock()


@dataclass
class _Listing:
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    until: float = 0
    asking: threading.Lock = field(default_factory=threading.Lock)


def describe(team_id: int, tool: str) -> dict[str, Any]:
    """One that its server does not list is offered by name, so that using it shows the cause."""
    name, _, own = tool.partition(".")
    server = McpServer.objects.filter(team=team_id, name=name).first()
    return _about(server, own) if server else {}


def call(team_id: int, tool: str, given: str) -> str:
    from judging.tools import mcp_client

    name, _, own = tool.partition(".")
    if not (server := McpServer.objects.filter(team=team_id, name=name).first()):
        raise Failure(f"The MCP server “{name}” has been deleted.")
    arguments = _arguments(given, _about(server, own).get("arguments", {}))
    close_old_connections()  # A call holds no connection of the pool.
    return mcp_client.call_tool(server, own, arguments)


def _arguments(given: str, schema: dict[str, Any]) -> dict[str, Any]:
    """A small model may give a tool's only argument bare, or go on after the object."""
    given, needed = given.strip(), schema.get("required", [])
    if not given.startswith("{") and given and len(needed) == 1:
        return {needed[0]: given}
    try:
        found = json.JSONDecoder(strict=False).raw_decode(given or "{}")[0]
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise Failure("Give the tool's arguments as one JSON object.")
    return found


def _about(server: McpServer, tool: str) -> dict[str, Any]:
    about: dict[str, Any] = storable(_listed(server).get(tool, {}))
    return about


def _listed(server: McpServer) -> dict[str, dict[str, Any]]:
    from judging.tools import mcp_client

    with _lock:
        listing = _listing(server.pk, server.url, server.command, server.sealed_key)
    close_old_connections()
    with listing.asking:
        if listing.until < time.monotonic():
            try:
                listing.tools, kept = mcp_client.list_tools(server), _KEPT_SECONDS
            except CalledOff:
                return listing.tools
            except Failure:
                kept = _FAULT_KEPT_SECONDS
            listing.until = time.monotonic() + kept
        return listing.tools


@lru_cache(maxsize=256)
def _listing(*settings: object) -> _Listing:
    return _Listing()
