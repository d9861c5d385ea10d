"""What a new user does."""

from playwright.sync_api import expect

from tests.browser.steps import ask
from tests.judging.providers.shapes import KEY, openai
from tests.support.panel import BEST, first_shown
from tests.support.server import FakeServer


def test_the_starter_ring_routes_the_users_own_stops(page):
    page.get_by_role("link", name="Try the starter Ring").click()
    expect(page.locator("#forecast")).to_contain_text("No model charges")
    page.get_by_label("Task").fill("What is love?")
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("alert")).to_contain_text("stops")
    expect(page.get_by_label("Task")).to_have_value("What is love?")
    page.get_by_label("Task").fill("Home, 0, 0\nFar, 3, 4\nEast, 3, 0\nNorth, 0, 4")
    page.get_by_role("button", name="Start the run").click()
    expect(page.locator("#answer")).to_contain_text("14.0")


def test_a_connected_model_answers(page):
    def answer(handler):
        is_ballot = "response_format" in handler.received.body
        return openai('{"verdict": "tie"}' if is_ballot else "Lima")

    with FakeServer() as provider:
        provider.play({"data": [{"id": "wise"}]}, answer)
        page.get_by_role("link", name="Connect a model").last.click()
        page.get_by_label("Provider").select_option("gemini")
        expect(free_key := page.get_by_text("20 requests a day")).to_be_visible()
        page.get_by_label("Provider").select_option("vllm")
        expect(free_key).to_be_hidden()
        page.get_by_label("Address").fill(provider.url)
        page.get_by_label("Key").fill(KEY)
        page.get_by_role("button", name="Test and list models").click()
        page.get_by_label("wise").check()
        page.get_by_role("button", name="Try each model").click()
        page.get_by_label("Task").fill("What is the capital of Peru?")
        page.get_by_role("button", name="Start the run").click()
        expect(page.locator("#how-far")).to_contain_text("reached this answer on their own")
        expect(page.locator("#answer")).to_contain_text("Lima")
        assert provider.requests[-1].headers["authorization"] == f"Bearer {KEY}"


def test_an_escalation_is_settled_on_a_phone(page, panel):
    page.set_viewport_size({"width": 375, "height": 700})
    drafting = panel.hold("submit")
    panel.on("judge", first_shown)
    panel.on("submit", {"text": "A" * 500 + "\n\n```\n" + "wide " * 99 + "\n```"}, seats=["ann"])
    ask(page)
    drafting.set()
    expect(page.locator("#verdict")).to_contain_text("changed their minds with the order")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    panel.mend()
    page.get_by_label("Clarification").fill("Prefer the highest number.")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("#answer")).to_contain_text(BEST)
