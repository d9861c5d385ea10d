"""One exchange with an MCP server. Each has a connection of its own, so runs share no state."""

from __future__ import annotations

import json
import logging
import os
import shlex
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any, TextIO, TypeVar, cast

import anyio
import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from judging import transport
from judging.failures import Failure, bad_input_fails
from judging.watchdog import CalledOff, unwanted
from rings.models import McpServer

SECONDS = 60.0
_MOST_PAGES = 20
_ADVICE = {
    401: "It wants a key, or another one. Verdion cannot sign in with OAuth.",
    403: "The key is not allowed to do this, or the server does not accept this host.",
    404: "Check its address, which usually ends in /mcp.",
    405: "Its address does not take Streamable HTTP. One that ends in /sse is of an older kind.",
    429: "It is being asked too often.",
}
Result = TypeVar("Result")
logger = logging.getLogger(__name__)


def list_tools(server: McpServer) -> dict[str, dict[str, Any]]:
    """Each one's `description` and the schema of its `arguments`, by name."""

    async def listed(client: Client) -> dict[str, dict[str, Any]]:
        found, cursor = {}, None
        for _ in range(_MOST_PAGES):
            page = await client.list_tools(cursor=cursor)
            for tool in page.tools:
                about = transport.shorten(tool.description or "")
                found[tool.name] = {"description": about, "arguments": tool.input_schema}
            if not (cursor := page.next_cursor):
                break
        return found

    return _exchange(server, listed)


def call_tool(server: McpServer, name: str, arguments: dict[str, Any]) -> str:
    result = _exchange(server, lambda client: client.call_tool(name, arguments))
    parts = [
        getattr(getattr(part, "resource", part), "text", None) or f"[{part.type}, left out]"
        for part in result.content
    ]
    if not parts and result.structured_content is not None:
        parts = [json.dumps(result.structured_content, ensure_ascii=False)]
    said = transport.scrub("\n".join(parts), server.key())
    if result.is_error:
        raise Failure(transport.shorten(said or "The tool failed, and gave no cause.", 2_000))
    return said or "[No output.]"


def _exchange(server: McpServer, ask: Callable[[Client], Awaitable[Result]]) -> Result:
    with bad_input_fails():
        key = server.key()
    statuses: list[int] = []
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        try:
            return anyio.run(_in_time, server, key, cast(TextIO, complaints), statuses, ask)
        except Exception as error:
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            if isinstance(cause, CalledOff):
                raise cause from None
            # Only the log gets what a command printed, and an address, which may hold a token.
            complaints.seek(max(0, complaints.seek(0, os.SEEK_END) - 2_000))
            detail = transport.scrub(f"{cause!r} {complaints.read()}", key)
            logger.warning("The MCP server “%s” failed: %s", server, detail)
            said = transport.scrub(_in_words(cause, statuses), key, server.url)
            raise Failure(transport.shorten(f"The MCP server “{server}” {said}")) from None


def _in_words(cause: BaseException, statuses: list[int]) -> str:
    if isinstance(cause, TimeoutError):
        return f"did not answer within {SECONDS:g} seconds."
    # The client library words every error status alike.
    if statuses and (status := statuses[-1]) >= 300:
        said = _ADVICE.get(status) or str(cause)
        return f"answered with status {status}. {said}"
    if isinstance(cause, OSError):
        return f"could not be started: {cause.strerror}."
    return f"failed: {str(cause) or type(cause).__name__}"


async def _in_time(
    server: McpServer,
    key: str,
    complaints: TextIO,
    statuses: list[int],
    ask: Callable[[Client], Awaitable[Result]],
) -> Result:
    async def note_status(response: httpx2.Response) -> None:
        # A server may refuse the optional GET and DELETE, and still work.
        if response.request.method == "POST":
            statuses.append(response.status_code)

    with anyio.fail_after(SECONDS):
        async with anyio.create_task_group() as group, AsyncExitStack() as opened:
            group.start_soon(_call_off_when_unwanted)
            opened.callback(group.cancel_scope.cancel)
            if server.url:
                http = httpx2.AsyncClient(headers=_headers(server, key), timeout=None)
                http.event_hooks["response"].append(note_status)
                await opened.enter_async_context(http)
                line = streamable_http_client(server.url, http_client=http)
            else:
                line = stdio_client(_command(server, key), complaints)
            result = await ask(await opened.enter_async_context(Client(line)))
    return result


async def _call_off_when_unwanted() -> None:
    while not ((event := unwanted.get()) and event.is_set()):
        await anyio.sleep(0.2)
    raise CalledOff


def _headers(server: McpServer, key: str) -> dict[str, str]:
    if not key:
        return {}
    return {server.key_name: key} if server.key_name else {"authorization": f"Bearer {key}"}


def _command(server: McpServer, key: str) -> StdioServerParameters:
    """The client adds only harmless variables, such as PATH and HOME."""
    program, *arguments = shlex.split(server.command)
    given = {server.key_name or server.api_key_env: key} if key else {}
    return StdioServerParameters(command=program, args=arguments, env=given)
