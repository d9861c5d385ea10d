"""The MCP server's tools."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from channels.db import database_sync_to_async
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field, ValidationError

from rings.errors import BadInput
from rings.models.rings import DEADLINE_HOURS
from tournaments.depths import IN_SHORT, STANDARD, Depth
from tournaments.protocol.replies import Json
from tournaments.protocol.spec import AnswerForm
from tournaments.reports.briefs.blocks import as_markdown
from tournaments.reports.briefs.layout import lay_out
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.shape import Report, Status
from verdion_site.api.mcp_backends import Reach
from verdion_site.api.mcp_files import Written
from verdion_site.api.mcp_retries import Asks
from verdion_site.api.routes import MAX_PAGE
from verdion_site.api.saved_tasks import Filling
from verdion_site.api.shapes import (
    ABOUT_CHECK,
    ABOUT_FORM,
    ABOUT_HIDING,
    ABOUT_TOLERANCE,
    Question,
    Request,
)

INSTRUCTIONS = """\
A Ring is a panel of models, programs and people who answer the same task and judge each other. \
Use it for a decision that has to be trusted. A run makes dozens of calls that may cost money, and \
takes minutes, or days if people sit in it. The panel sees nothing but the task and its files, so \
give it all that matters. Only the result "consensus" is an answer. "rejection" means that the \
panel disagreed: report the positions in `dissent`, and do not present one of them as its answer. \
`brief` has the result in words. Pass on how far to trust it, and all that stands against it."""
_POLL_SECONDS = 0.5
# Hosts give up on a call after about a minute, and then the agent never learns the run's id.
LONGEST_WAIT = 45
_LISTED = ("run", "ring", "title", "status", "result", "started_at", "cost_usd")
Wait = Annotated[
    float,
    Field(
        ge=0, description=f"How long to wait for the run to end or pause: {LONGEST_WAIT} at most."
    ),
]
Budget = Annotated[float | None, Field(description="Default: the Ring's.")]
Options = Annotated[
    list[str] | None, Field(description="2 to 12 candidates, if they exist already. See `ranking`.")
]
Files = Annotated[
    list[str | Written] | None,
    Field(description="Evidence to search and cite: absolute paths, or {name, text}."),
]


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops unknown arguments, so a misspelt budget would start a run without one."""
        tools = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        known = tools.get(name, {})
        for given in arguments.keys() - known.keys():
            if close := get_close_matches(given, known, n=1):
                raise ToolError(f"{name} has no argument “{given}”. Did you mean “{close[0]}”?")
        return await super().call_tool(name, arguments, context)


def server(verdion: Reach) -> MCPServer:
    tools = _Server(
        "verdion", instructions=INSTRUCTIONS, version=version("verdion"), log_level=None
    )
    reads = ToolAnnotations(read_only_hint=True)

    asks = Asks(verdion)

    async def await_report(find: Callable[[], Json], seconds: float, context: Context) -> Json:
        began = time.monotonic()
        report = await _done(find)
        code = report["run"]
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, began + LONGEST_WAIT - time.monotonic())):
                    while report["status"] == "running":
                        stage = f"Run {code}: {report['stage'] or 'starting'}"
                        await context.report_progress(time.monotonic() - began, message=stage)
                        await asyncio.sleep(_POLL_SECONDS)
                        report |= await _done(lambda: verdion.read(code))
        except ToolError as error:
            raise ToolError(f"Run {code} has started. {error}") from None
        if asks.note_told(report)["status"] != "finished":
            return report
        return {"brief": as_markdown(lay_out(write_brief(Report.model_validate(report))))} | report

    @tools.tool(annotations=reads)
    async def list_rings() -> Json:
        """The Rings that a task can be put to, with their purposes and seats."""
        return await _done(verdion.rings)

    @tools.tool(annotations=ToolAnnotations(destructive_hint=False))
    async def ask(
        ring: str,
        task: str,
        context: Context,
        criteria: Annotated[str, Field(description="What a good solution is.")] = "",
        answer_form: Annotated[AnswerForm | None, Field(description=ABOUT_FORM)] = None,
        budget_usd: Budget = None,
        wait_seconds: Wait = 30,
        runs: Annotated[
            int | None,
            Field(description="2 to 5 independent runs, whose `verdict` says if they converge."),
        ] = None,
        options: Options = None,
        depth: Annotated[Depth, Field(description=f"{IN_SHORT.capitalize()}.")] = STANDARD,
        files: Files = None,
        check: Annotated[str, Field(description=ABOUT_CHECK)] = "",
        hide_check: Annotated[bool, Field(description=ABOUT_HIDING)] = False,
        tolerance: Annotated[str | float, Field(description=ABOUT_TOLERANCE)] = "",
    ) -> Json:
        """Put a task to a Ring. If the report still says "running", give its `run` to get_result.

        If this call is cut off, repeat it, and it finds the same run. Once you have had the result,
        asking again starts, and pays for, another.
        """
        asked: Json = {"ring": ring, "task": task, "runs": runs, "options": options or []}
        asked |= {"criteria": criteria, "answer_form": answer_form}
        asked |= {"budget_usd": budget_usd, "depth": depth}
        asked |= {"check": check, "hide_check": hide_check, "tolerance": tolerance}

        def start() -> Json:
            return asks.start_once(Question.model_validate(asked), files or [], verdion.start)

        return await await_report(start, wait_seconds, context)

    @tools.tool(annotations=reads)
    async def get_result(run: str, context: Context, wait_seconds: Wait = 30) -> Json:
        """A run's report. If it is "paused", `cause` says why."""
        return await await_report(lambda: verdion.read(run), wait_seconds, context)

    @tools.tool(annotations=ToolAnnotations(destructive_hint=False))
    async def resume(run: str) -> Json:
        """Try a paused run again, within its budget."""
        return asks.note_told(await _done(lambda: verdion.resume(run)))

    @tools.tool()
    async def cancel(run: str) -> Json:
        """End a run for good, with no result."""
        return await _done(lambda: verdion.cancel(run))

    @tools.tool(annotations=ToolAnnotations(destructive_hint=False))
    async def ask_person(
        run: str,
        email: str,
        note: str = "",
        deadline_hours: int = DEADLINE_HOURS,
        step: Annotated[str, Field(description="Of a flow, if more than one has stopped.")] = "",
    ) -> Json:
        """After a "rejection", e-mail a person whom the user has named, to break the tie.

        It takes hours. The report's `tiebreaks` says how it stands, and their choice is theirs,
        never a consensus. To withdraw the request, give its `run` in `tiebreaks` to cancel.
        """
        request = Request(email=email, note=note, deadline_hours=deadline_hours, step=step)
        return await _done(lambda: verdion.ask_person(run, request))

    @tools.tool(annotations=reads)
    async def list_runs(
        status: Status | None = None, limit: Annotated[int, Field(ge=1, le=MAX_PAGE)] = 20
    ) -> Json:
        """The team's runs, the latest first. Give a `run` to get_result."""
        wanted = {"status": status} if status else {}
        found = await _done(lambda: {"runs": verdion.latest(limit, **wanted)})
        return {"runs": [{key: each[key] for key in _LISTED} for each in found["runs"]]}

    @tools.tool(annotations=reads)
    async def list_saved_tasks() -> Json:
        """The tasks that the team has saved to ask often, each with its `blanks`."""
        return await _done(verdion.saved_tasks)

    @tools.tool(annotations=ToolAnnotations(destructive_hint=False))
    async def ask_saved(
        name: str,
        context: Context,
        blanks: Annotated[dict[str, str] | None, Field(description="A text for each.")] = None,
        ring: Annotated[str | None, Field(description="In place of the saved one.")] = None,
        depth: Annotated[Depth | None, Field(description="In place of the saved one.")] = None,
        budget_usd: Budget = None,
        wait_seconds: Wait = 30,
        options: Options = None,
        files: Files = None,
    ) -> Json:
        """Fill in a saved task, and put it to its Ring with its saved settings, as ask does."""
        asked: Json = {"blanks": blanks or {}, "ring": ring, "depth": depth}
        asked |= {"budget_usd": budget_usd, "options": options or []}

        def start() -> Json:
            filling, send = Filling.model_validate(asked), partial(verdion.start_saved, name)
            return asks.start_once(filling, files or [], send, name)

        return await await_report(start, wait_seconds, context)

    return tools


async def _done(do: Callable[[], Any]) -> Json:
    try:
        found: Json = await database_sync_to_async(do, thread_sensitive=False)()
    except BadInput as error:
        raise ToolError(str(error)) from None
    except ValidationError as error:
        faults = (f"{each['loc'][0]}: {each['msg']}." for each in error.errors())
        raise ToolError(" ".join(faults)) from None
    return found
