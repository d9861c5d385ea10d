"""Pages that keep themselves up to date over a real websocket."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, consensus
from tests.support.panel import BEST, down

# Keeps the page's real sockets within reach, so that a test can cut them.
WATCH_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(address) { super(address); window.sockets.push(this); }
};
"""


@pytest.fixture
def watched(page, panel):
    """A run's page while the first drafts are held back. It must never be loaded again."""
    gates = {kind: panel.hold(kind) for kind in ("submit", "judge", "revise")}
    page.add_init_script(WATCH_SOCKETS)
    ask(page)
    expect(page.locator(".seats .working")).to_have_count(4)
    page.evaluate("window.neverReloaded = true")
    yield gates
    assert page.evaluate("window.neverReloaded")


def test_a_bracket_advances_without_a_reload(page, watched):
    expect(page.locator(".match")).to_have_count(0)
    watched["submit"].set()
    expect(page.locator("#round-1 .match.open")).to_have_count(2)
    expect(page.locator("#round-1 .match.ahead")).to_contain_text("To be decided")

    watched["judge"].set()
    expect(page.locator("#round-1 .match.won")).to_have_count(3)
    expect(page.locator("#race .pips .on")).to_have_count(1)

    page.locator("#round-1 .match.won").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("Plan 3 goes further.")
    assert page.evaluate("window.sockets.length") == 1
    watched["revise"].set()
    expect(page.locator("#answer")).to_contain_text(BEST)
    expect(page.locator("#round-2 .match.won")).to_have_count(3)
    expect(page.get_by_role("dialog")).to_be_visible()


def test_the_page_catches_up_after_its_socket_drops(page, watched):
    watched["submit"].set()
    page.wait_for_function("() => window.sockets[0].readyState === WebSocket.OPEN")
    page.evaluate("window.sockets[0].close(1000)")
    watched["judge"].set()
    expect(page.locator("#round-1 .match.won")).to_have_count(3)
    assert page.evaluate("window.sockets.length") == 2


def test_a_page_that_is_refused_on_reconnecting_keeps_only_what_was_typed(page, watched):
    page.wait_for_function("() => window.sockets[0].readyState === WebSocket.OPEN")
    page.locator("#comment-form textarea").fill("Unsent")
    page.context.clear_cookies()
    page.evaluate("window.sockets[0].close(1000)")
    expect(page.get_by_label("What you had typed")).to_have_value("Unsent")
    assert "Which plan?" not in page.content()


def test_the_page_and_the_run_outlive_a_killed_server(page, watched, serving, verdion):
    watched["submit"].set()
    expect(page.locator(".match.open")).to_have_count(2)
    serving.process.kill()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    watched["judge"].set()
    verdion.serve(serving.url.rpartition(":")[2])
    expect(page.locator("#round-1 .match.won")).to_have_count(3)
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    watched["revise"].set()
    expect(consensus(page)).to_be_visible()


def test_an_update_keeps_the_scroll_and_open_panels(page, panel):
    judging, _ = panel.hold("judge"), panel.hold("revise")
    page.set_viewport_size({"width": 1200, "height": 400})
    ask(page)
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".match.open")).to_have_count(2)
    page.get_by_text("2 interventions").click()
    before = page.locator("#events").bounding_box()["y"]
    judging.set()
    expect(page.locator(".match.won")).to_have_count(3)
    expect(page.locator("#events ul")).to_be_visible()
    assert page.evaluate("scrollY") > 0
    assert page.locator("#events").bounding_box()["y"] == pytest.approx(before, abs=2)


def test_a_failure_appears_and_the_owner_goes_on_without_the_neuron(page, panel):
    drafting = panel.hold("submit")
    panel.on("submit", down, seats=["ann"])
    ask(page)
    drafting.set()
    expect(page.locator(".seats .failed")).to_contain_text("ann")
    expect(page.locator("#status")).to_contain_text("The disk is full")
    page.get_by_role("button", name="Go on without ann").click()
    expect(consensus(page)).to_be_visible()
    expect(page.locator("#gaps")).to_contain_text("ann: 1 first draft missing")


def test_home_follows_a_run_that_a_command_drives(page, panel, verdion):
    drafting = panel.hold("submit")
    verdion.start("ask", "panel", "From the terminal")
    row = page.get_by_role("link", name="From the terminal")
    expect(row).to_contain_text("Running")
    drafting.set()
    expect(row).to_contain_text("Consensus")


def test_typed_text_outlives_a_reload_and_a_reload_shares_nothing_twice(page, verdion):
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill("Half a thought")
    page.reload()
    expect(page.get_by_label("Task")).to_have_value("Half a thought")
    page.get_by_role("radio", name="panel").check()
    page.get_by_role("button", name="Start the run").click()
    expect(consensus(page)).to_be_visible()
    page.get_by_text("Share", exact=True).click()
    page.get_by_role("button", name="Make a link").click()
    expect(page.locator("#link")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    assert verdion.query("SELECT COUNT(*) FROM tournaments_share") == [(1,)]
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(page.get_by_label("Task")).to_have_value("")
