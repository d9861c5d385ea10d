"""The ways forward from a Rejection, from the terminal and for an agent."""

import asyncio

from tests.support.panel import BEST, first_shown
from tests.verdion_site.api.test_mcp import agent


def test_a_rejection_is_settled_from_the_terminal(verdion, panel):
    verdion.apply(panel.ring_file())
    panel.on("judge", first_shown)
    run = verdion.report("ask", "panel", "Which plan?", expect=3)["run"]
    asked = verdion.run("settle", run, "--ask", "ada@example.com", "--hours", "2")
    assert "ada is asked to break the tie. They have until" in asked.stdout
    assert "Withdraw that" in verdion.run("settle", run, "--choose", "a", expect=2).stderr
    assert "was withdrawn" in verdion.run("settle", run, "--withdraw").stdout
    again = verdion.report("settle", run, "--again", "--note", "Be brief", expect=3)["run"]
    panel.mend()
    assert verdion.report("settle", again, "--pass-to", "panel")["solution"]["text"] == BEST


def test_an_agent_asks_a_person_and_withdraws_the_request(verdion, panel):
    verdion.apply(panel.ring_file())
    panel.on("judge", first_shown)

    async def talk():
        async with agent(verdion) as call:
            run = (await call("ask", ring="panel", task="Which plan?"))["run"]
            assert "e-mail address" in await call("ask_person", run=run, email="ada")
            (request,) = (await call("ask_person", run=run, email="ada@example.com"))["tiebreaks"]
            await call("cancel", run=request["run"])
            return run

    reported = verdion.report("settle", asyncio.run(talk()), "--choose", "a")
    assert (reported["tiebreaks"][0]["state"], reported["settlement"]["position"]) == (
        "withdrawn",
        "A",
    )
