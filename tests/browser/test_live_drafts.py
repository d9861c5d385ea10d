"""Drafts that are written while their page is open."""

from playwright.sync_api import expect

from tests.browser.steps import PHONE, ask, button, enter
from tests.browser.tour import Tour
from tests.support.writers import BREAK, END, Writers

FROM_TOP = "box => box.scrollHeight + box.scrollTop"


def test_a_draft_grows_outlasts_a_reload_and_goes_when_its_stream_breaks(
    page, browse, smtp, verdion, server
):
    writers = Writers(server)
    verdion.apply(writers.ring_file())
    ask(page, ring="writers", guests={"ada": "both"})
    ada = enter(browse(**PHONE), smtp, "ada")
    draft = page.get_by_role("group", name="The draft of ann")
    writers.write("ann", "Plan 9 <b>is</b>")
    expect(draft).to_have_text("Plan 9 <b>is</b>")
    page.reload()
    expect(draft).to_have_text("Plan 9 <b>is</b>")

    place = page.locator("#live-drafts").bounding_box()
    writers.write("ann", "\nlong" * 50)
    expect(draft).to_contain_text("long")
    draft.evaluate("box => box.scrollTop = -100")
    reading_at = draft.evaluate(FROM_TOP)
    writers.write("ann", "\nlonger" * 10)
    expect(draft).to_contain_text("longer")
    writers.write("bob", "Plan 2", END)
    expect(page.locator(".live-draft:not(.working)")).to_contain_text("Plan 2")
    assert draft.evaluate(FROM_TOP) == reading_at
    assert page.locator("#live-drafts").bounding_box()["height"] == place["height"]
    expect(ada.locator("#live-drafts")).to_contain_text("2 drafts are being written")
    assert "Plan" not in ada.content()
    (look := Tour())(page, "live-drafts")
    look(ada, "live-drafts-blind")
    assert not look.faults

    writers.write("ann", BREAK)
    expect(page.locator("#live")).not_to_contain_text("Plan 9")
    writers.write("ann", "Plan 1", END)
    writers.write("cy", "Plan 3", END)
    ada.get_by_label("Your solution", exact=True).fill("Plan 0")
    button(ada, "Send my solution").click()
    expect(page.locator("#race li")).to_have_count(4)
    expect(page.locator("#live-drafts")).to_have_count(0)
    expect(page.locator("#live")).not_to_contain_text("Plan 9")
