"""Which tools a request may use, and one use of one."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from judging.contract import ToolCall
from judging.evidence import file_tools
from judging.failures import Failure
from judging.tools import fetch, mcp_servers, python, web_search
from judging.watchdog import CalledOff
from rings.db.transactions import DATABASE_AWAY
from rings.models import SearchService
from rings.text import storable
from tournaments.files.allowances import allowance_of
from tournaments.files.attachments import File
from tournaments.models import Assignment, Run, TrailStep
from tournaments.protocol.passages import cut

ROOM = 8_000  # characters of a page, or of what an MCP tool returns
_MOST_LINKS = 50
logger = logging.getLogger(__name__)


def tools_for(assignment: Assignment, trail: Sequence[TrailStep]) -> list[str]:
    """Apart from the tools for files."""
    allowed = assignment.run.spec.tools
    if assignment.work in ("judge", "examine"):
        return ["python"] if allowed.judges_python else []
    has_links = allowed.fetch and links_for(assignment.run, trail)
    own = {"python": allowed.python, "fetch": has_links, "web": allowed.web}
    return [*(name for name, given in own.items() if given), *allowed.mcp]


def offer(assignment: Assignment, trail: Sequence[TrailStep]) -> list[dict[str, Any]]:
    run, offered = assignment.run, []
    for name in tools_for(assignment, trail):
        about = mcp_servers.describe(run.team_id, name) if name in run.spec.tools.mcp else {}
        links = {"links": run.task.links[:_MOST_LINKS]} if name == "fetch" else {}
        offered.append({"name": name, **about, **links})
    return offered


def links_for(run: Run, trail: Sequence[TrailStep]) -> list[str]:
    return [*run.task.links, *(link for step in trail for link in step.call.get("links", []))]


def take(
    assignment: Assignment, trail: Sequence[TrailStep], files: Sequence[File], call: ToolCall
) -> TrailStep:
    """Whatever goes wrong with the tool is its output."""
    step = TrailStep(call=call.model_dump(exclude_defaults=True))
    known = tools_for(assignment, trail)
    if assignment.work == "submit" and files:
        known += file_tools.NAMES
    try:
        if call.tool not in (*known, "done"):
            raise Failure(f"You have no tool “{call.tool}”. You have: {', '.join(known)}.")
        run = assignment.run
        room = allowance_of(run.member(assignment.seat), run.task.files).piece
        output = _use(run, trail, files, call, step.call, room)
    except (CalledOff, *DATABASE_AWAY):
        raise
    except Exception as error:
        if not isinstance(error, Failure):
            logger.exception("The tool %s broke", call.tool, extra={"run": assignment.run.code})
        output = file_tools.Output(f"Error: {str(error) or type(error).__name__}", failed=True)
    step.call |= output.flags
    step.call, step.output = storable(step.call), storable(output.text)
    step.lines_read = output.lines_read
    return step


def _use(
    run: Run,
    trail: Sequence[TrailStep],
    files: Sequence[File],
    call: ToolCall,
    noted: dict[str, Any],
    room: int,
) -> file_tools.Output:
    """`noted` gets what later steps need to know of this one."""
    if call.tool == "python":
        return file_tools.Output(python.run(call.query, files))
    if call.tool == "fetch":
        page = fetch.fetch(run, call.query or call.file, links_for(run, trail))
        noted |= {"query": page["url"], "file": page["name"]}
        return file_tools.opening(page, ROOM)
    if call.tool == "web":
        results = web_search.search(_service(run), call.query)
        noted["links"] = [result.link for result in results]
        listed = (f"{result.title}\n{result.link}\n{result.snippet}".strip() for result in results)
        return file_tools.Output("\n\n".join(listed) or "[Nothing was found.]")
    if call.tool in run.spec.tools.mcp:
        return file_tools.Output(cut(mcp_servers.call(run.team_id, call.tool, call.query), ROOM))
    return file_tools.use(files, call, room)


def _service(run: Run) -> SearchService:
    if service := SearchService.objects.filter(team=run.team_id, name=run.spec.tools.web).first():
        return service
    raise Failure(f"The search service “{run.spec.tools.web}” has been deleted.")
