"""`verdion mcp`, through the SDK's own client."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from tests.support.panel import BEST, SEATS, down

TASK = {"ring": "panel", "task": "Which plan?"}


@pytest.fixture(autouse=True)
def _ring(verdion, panel):
    verdion.apply(panel.ring_file())


@asynccontextmanager
async def agent(verdion, *arguments, **env):
    command = StdioServerParameters(
        command=str(verdion.program), args=["mcp", *arguments], env=verdion.env | env
    )

    async def call(tool, **given):
        done = await client.call_tool(tool, given)
        return done.content[0].text if done.is_error else done.structured_content

    async with Client(command) as client:
        tools = (await client.list_tools()).tools
        names = ["list_rings", "ask", "get_result", "resume", "cancel", "ask_person"]
        assert [tool.name for tool in tools] == names
        yield call


async def goes_through_every_tool(call, panel, folder):
    assert [ring["name"] for ring in (await call("list_rings"))["rings"]] == ["panel", "starter"]
    assert "There are: panel, starter" in await call("ask", ring="pannel", task="Which?")
    too_low = await call("ask", **TASK, budget_usd=-1)
    assert too_low.endswith("budget_usd: Input should be greater than or equal to 0.01.")
    assert "Did you mean “budget_usd”?" in await call("ask", **TASK, budget=1)
    assert "no " in await call("get_result", run="abc")

    assert "There is no file at" in await call("ask", **TASK, files=[str(folder)])
    (path := folder / "día 1&2.log").write_text("A line", "utf-8")
    files = [str(path), {"name": "notes.md", "text": "Tea is cheaper."}]
    ranked = await call("ask", **TASK, options=["Coffee", "Tea"], files=files, depth="quick")
    assert (ranked["files"], ranked["depth"]) == ([path.name, "notes.md"], "quick")
    assert [f["text"] for f in panel.asked()[-1]["context"]["files"]] == [
        "A line",
        "Tea is cheaper.",
    ]
    assert [each["text"] for each in ranked["ranking"]] == ["Tea", "Coffee"]

    checked = await call("ask", **TASK, check="assert text == 'Plan 0'", tolerance=0.5)
    assert [each["check"] for each in checked["checks"]].count("failed") == 3

    panel.on("submit", down, seats=["dee"])
    paused, doomed = await call("ask", **TASK), await call("ask", **TASK)
    assert paused["status"] == "paused" and "The disk is full" in paused["cause"]
    assert (await call("cancel", run=doomed["run"]))["status"] == "cancelled"
    panel.mend()
    assert (await call("resume", run=paused["run"]))["status"] == "running"
    assert (await call("get_result", run=paused["run"]))["solution"]["text"] == BEST


def test_an_agent_asks_with_no_server_and_the_next_one_finishes_what_it_left(verdion, panel):
    async def talk():
        async with agent(verdion) as call:
            await goes_through_every_tool(call, panel, verdion.folder)
            panel.server.requests.clear()
            judging = panel.hold("judge")
            left = await call("ask", **TASK, wait_seconds=0)
            while not panel.asked("judge"):
                assert (await call("get_result", run=left["run"], wait_seconds=0))["result"] is None
        judging.set()
        async with agent(verdion) as call:
            return await call("get_result", run=left["run"])

    assert asyncio.run(talk())["solution"]["text"] == BEST
    assert len(panel.asked("submit")) == len(SEATS)


def test_an_agent_asks_a_server_with_a_token(verdion, panel, tmp_path):
    verdion.run("shell", "-c", "User.objects.create_superuser('ada@example.com')")
    token = verdion.run("token", "ADA@example.com").stdout.strip()
    url = verdion.serve().url
    elsewhere = {"VERDION_TOKEN": token, "VERDION_HOME": str(tmp_path / "laptop")}

    async def talk():
        async with agent(verdion, "--url", url, **elsewhere) as call:
            await goes_through_every_tool(call, panel, verdion.folder)
            tested = await call("ask", **TASK, runs=2)
            assert (tested["verdict"], len(tested["runs"])) == ("converged", 2)
            verdion.run("shell", "-c", "Token.objects.all().delete()")
            assert "Send a live token" in await call("list_rings")

    asyncio.run(talk())
    assert not (tmp_path / "laptop/verdion.sqlite3").exists()
