"""`verdion mcp`, through the SDK's own client."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from tests.support.panel import BEST, SEATS, down
from tests.verdion_site.cli.test_saved import save_task
from verdion_site.api import mcp_tools
from verdion_site.api.mcp_backends import Local

TASK = {"ring": "panel", "task": "Which plan?"}


@pytest.fixture
def verdion(verdion, panel):
    verdion.apply(panel.ring_file())
    save_task(verdion)
    return verdion


@asynccontextmanager
async def agent(verdion, *arguments, **env):
    command = StdioServerParameters(
        command=str(verdion.program), args=["mcp", *arguments], env=verdion.env | env
    )

    async def call(tool, on_progress=None, **given):
        done = await client.call_tool(tool, given, progress_callback=on_progress)
        return done.content[0].text if done.is_error else done.structured_content

    async with Client(command) as client:
        tools = (await client.list_tools()).tools
        names = ["list_rings", "ask", "get_result", "resume", "cancel", "ask_person"]
        names += ["list_runs", "list_saved_tasks", "ask_saved"]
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

    (saved,) = (await call("list_saved_tasks"))["saved_tasks"]
    assert "Fill in “supplier”" in await call("ask_saved", name=saved["name"])
    filled = await call("ask_saved", name=saved["name"], blanks={"supplier": "Acme"})
    assert (filled["title"], filled["depth"]) == ("Which plan for Acme?", "quick")

    await is_cut_off_and_asks_again(call, panel, files)


async def is_cut_off_and_asks_again(call, panel, files):
    drafting, heard = panel.hold("submit"), asyncio.Queue()

    async def hear(progress, total, message):
        heard.put_nowait(message)

    cut = asyncio.create_task(call("ask", hear, **TASK, files=files, wait_seconds=3600))
    progress = await heard.get()
    cut.cancel()
    (listed,) = (await call("list_runs", status="running"))["runs"]
    drafting.set()
    again = await call("ask", **TASK, files=files)
    assert (again["run"], again["repeated"]) == (listed["run"], True) and again["run"] in progress
    assert not (await call("ask", **TASK, files=files))["repeated"]


def test_a_long_wait_ends_with_the_id_before_a_host_would_give_up(ring, monkeypatch):
    monkeypatch.setattr(mcp_tools, "LONGEST_WAIT", 0.1)
    here = Local(ring.team)

    async def talk():
        async with Client(mcp_tools.server(here)) as client:
            done = await client.call_tool("ask", TASK | {"wait_seconds": 3600})
            return done.structured_content

    first, after_a_restart = asyncio.run(talk()), asyncio.run(talk())
    assert (first["status"], first["run"]) == ("running", ring.run_set.get().code)
    assert after_a_restart["run"] == first["run"]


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
    assert not (tmp_path / "laptop").exists()
