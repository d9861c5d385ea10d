"""What is typed, picked or unticked outlives a reload, and never replaces a newer version."""

from playwright.sync_api import expect

from tests.browser.steps import ask, button, heading, mail_to
from tests.browser.tour import Tour
from tests.support.panel import first_shown


def test_a_draft_of_an_older_version_is_only_offered(page, browse):
    page.goto("/ask/")
    page.get_by_label("Task").fill("First")
    button(page, "Save this task").click()
    page.get_by_label("Name").fill("Plan")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Plan")
    button(page, "Save").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Task").fill("Left unsaved")

    other = browse(storage_state={"cookies": page.context.cookies()})
    other.goto(page.url)
    other.get_by_label("Task").fill("Newer")
    button(other, "Save").click()
    expect(other.get_by_text("is saved")).to_be_visible()

    page.reload()
    expect(page.get_by_text("The newer version is shown")).to_be_visible()
    expect(page.get_by_label("Task")).to_have_value("Newer")
    (look := Tour())(page, "older-draft")
    assert not look.faults
    button(page, "Replace it with what I typed").click()
    page.reload()
    expect(page.get_by_label("Task")).to_have_value("Left unsaved")


def test_a_reload_keeps_picks_and_unticked_boxes(page, panel):
    panel.on("judge", first_shown)
    ask(page)
    expect(heading(page, "Four ways forward")).to_be_visible()
    position = page.get_by_role("radiogroup", name="Position").get_by_role("radio").last
    tie = page.get_by_role("form", name="Ask a person")
    position.check()
    tie.get_by_label("E-mail").fill("ada@example.com")
    tie.get_by_label("A note").fill("Please look.")
    page.reload()
    expect(position).to_be_checked()
    expect(tie.get_by_label("E-mail")).to_have_value("ada@example.com")
    expect(tie.get_by_label("A note")).to_have_value("Please look.")

    page.goto("/teams/1/tasks/new/")
    page.get_by_label("Name").fill("Checked")
    page.get_by_label("Task").fill("Which plan?")
    page.get_by_text("Check: run every").click()
    page.locator("[name=check]").fill("assert text")
    page.get_by_label("Hide it").check()
    button(page, "Save").click()
    page.get_by_role("link", name="Use Checked").click()
    page.get_by_label("Hide it").uncheck()
    page.reload()
    expect(page.get_by_label("Hide it")).not_to_be_checked()


def test_an_unsaved_ring_outlives_leaving_it_and_invites_in_place(page, smtp):
    look = Tour()
    page.goto("/teams/1/rings/2/")
    page.get_by_label("Purpose").fill("Unsaved")
    page.get_by_role("link", name="invite an expert").click()
    page.keyboard.type("ada@example.com")
    page.get_by_role("group", name="Seat 1", exact=True).get_by_role("button").click()
    page.get_by_role("link", name="Connect a model").last.click()
    page.goto("/teams/1/rings/2/")
    expect(page.get_by_label("Purpose")).to_have_value("Unsaved")
    expect(page.locator(".seat-row:visible")).to_have_count(4)
    look(page, "ring-invitation")
    button(page, "Save the Ring").click()
    assert "Unsaved" in mail_to(smtp, "ada").text
    assert not look.faults
