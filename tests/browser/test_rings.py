"""Build a Ring, and ask it at a depth."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button, consensus
from tests.browser.tour import Tour
from tests.judging.providers.shapes import openai
from tests.support.server import FakeServer


def test_a_ring_is_built_and_asked_quickly(page, verdion):
    look, figures = Tour(), page.locator("#figures")
    with FakeServer() as provider:
        provider.play(openai('{"text": "Lima", "key_points": [], "verdict": "tie"}'))
        priced = {"provider": "p", "input_price": 3, "output_price": 15}
        verdion.apply(
            {
                "providers": {"p": {"api": "openai", "base_url": provider.url}},
                "neurons": {name: {"model": name, **priced} for name in ("wise-2", "swift-mini")},
                "stacks": {"twice": {"steps": ["panel", "panel"]}},
            }
        )
        page.get_by_role("link", name="Rings", exact=True).click()
        page.get_by_role("link", name="Build a Ring").click()
        page.get_by_label("Name", exact=True).fill("capitals")
        seats = [page.get_by_role("group", name=f"Seat {n}", exact=True) for n in range(1, 7)]
        for seat in seats[1], seats[3]:
            seat.get_by_label("Who").select_option(label="wise-2")
        expect(page.locator("#advice")).to_contain_text("All judges are one model")
        cost = figures.locator("dd").last.inner_text()
        button(page, "Add a seat").click()
        expect(seats[5].locator("option:checked").first).to_have_text("swift-mini")
        expect(page.locator("#advice")).not_to_contain_text("All judges are one model")
        assert figures.locator("dd").last.inner_text() != cost
        button(seats[1], "Remove this seat").click()
        seats[5].get_by_label("Bias").fill("Geographer: Check each place on a map.")
        expect(page.locator("#ring-luck")).to_contain_text("% by arbitrary tastes")
        page.get_by_text("Tools", exact=True).click()
        page.get_by_text("More rules").click()
        look(page, "ring-editor")
        button(page, "Save the Ring").click()

        card = page.get_by_role("article", name="capitals")
        expect(card).to_contain_text("swift-mini")
        page.get_by_text("The example", exact=True).nth(1).click()
        look(page, "rings")
        card.get_by_role("link", name="Ask it").click()
        page.get_by_label("Task").fill("What is the capital of Peru?")
        page.get_by_role("radio", name="Quick").check()
        expect(page.locator("#work-thorough")).to_contain_text("calls, $")
        expect(page.locator("#luck-quick")).to_contain_text("% if their tastes are arbitrary")
        look(page, "ask-depth")
        button(page, "Start the run").click()
        expect(consensus(page)).to_be_visible()
        expect(page.locator("#how-far")).to_contain_text("less firm")
        assert len(provider.requests) == 6
    look(page, "result-quick")
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.get_by_role("link", name="Usage", exact=True)).to_be_hidden()
    button(page, "More").click()
    look(page, "menu")
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_role("navigation").get_by_role("link", name="Usage").click()
    page.wait_for_url("**/usage/")
    assert not look.faults, "\n".join(map(str, look.faults))


@pytest.mark.parametrize("width", [375, 800])
def test_the_luck_of_each_depth_does_not_move_the_button(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(page.locator("#luck-quick")).to_contain_text("arbitrary")
    start = button(page, "Start the run")
    filled = start.bounding_box()
    page.locator("[id^=luck-]").evaluate_all("all => all.forEach(each => each.replaceChildren())")
    assert start.bounding_box() == filled
