"""Steps that a real MCP server serves."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from judging.failures import Failure
from judging.tools import mcp_client
from rings.models import McpServer
from tests.judging.tools.scenes import author, cited, outputs, ring_for, step
from tests.support.driving import all_stored, play
from tests.support.server import Reply

pytestmark = pytest.mark.process

SHOP = [sys.executable, str(Path(__file__).with_name("shop.py"))]
KEY = "key-of-the-shop"


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        number = listening.fileno()
        with subprocess.Popen([*SHOP, str(number)], pass_fds=[number]) as process:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
            process.kill()


def shop_ring(panel, *tools, **server):
    return ring_for(panel, more={"mcp_servers": {"shop": server}}, mcp=[*tools])


@pytest.mark.parametrize("over", ["stdio", "http"])
def test_an_allowed_tool_serves_a_step_and_no_other_does(db, panel, url, monkeypatch, over):
    monkeypatch.setenv("SHOP_KEY", KEY)
    monkeypatch.setenv("OTHER_SECRET", "not for the shop")
    server = {"command": SHOP} if over == "stdio" else {"url": url}
    steps = {"tool": "shop.stock", "arguments": {"item": "tea"}}, step("shop.empty_shelves")
    panel.on("submit", author(*steps, cites=[{"query": "step 1", "result": "17"}]), seats=["dee"])
    run = play(shop_ring(panel, "shop.stock", api_key_env="SHOP_KEY", **server))
    served, refused = outputs(run, "dee")
    assert served.startswith("17 of tea") and served.endswith("[hidden]. Other: None")
    assert "You have no tool" in refused and KEY not in all_stored()
    (offered,) = panel.asked("submit")[0]["context"]["tools"]
    assert offered["description"].startswith("How many") and offered["arguments"]["required"] == [
        "item"
    ]
    assert (cited(run)[0]["query"], cited(run)[0]["fault"]) == ('shop.stock: {"item": "tea"}', "")


def test_bad_arguments_and_a_missing_program_are_errors_for_the_neuron(db, panel, url, tmp_path):
    panel.on("submit", author(step("shop.stock", "{}"), step("shop.stock", "{item")), seats=["ann"])
    missing, broken = outputs(play(shop_ring(panel, "shop.stock", url=url)))
    assert missing.startswith("Error:") and "item" in missing and "one JSON object" in broken
    run = play(shop_ring(panel, "shop.stock", command=str(tmp_path / "gone")))
    assert run.result == "consensus" and "could not be started" in outputs(run)[0]


def test_a_tool_that_hangs_is_left(url, monkeypatch):
    monkeypatch.setattr(mcp_client, "SECONDS", 0.3)
    with pytest.raises(Failure, match=r"did not answer within 0\.3 seconds"):
        mcp_client.call_tool(McpServer(name="shop", url=url), "wait", {})


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "wants a key"), (403, "not allowed"), (405, "Streamable HTTP")]
)
def test_a_refusal_is_told_by_its_own_cause(server, status, cause):
    server.play(Reply("No", status))
    with pytest.raises(Failure, match=f"status {status}.*{cause}"):
        mcp_client.list_tools(McpServer(name="shop", url=server.url))
