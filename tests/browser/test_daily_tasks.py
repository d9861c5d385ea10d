"""Save a task, use it, ask it again, and follow it up."""

from playwright.sync_api import expect

from tests.browser.steps import button, consensus, heading
from tests.browser.tour import Tour


def link(page, name):
    return page.get_by_role("link", name=name)


def run(page):
    button(page, "Start the run").click()
    expect(consensus(page)).to_be_visible()


def test_a_saved_task_is_used_asked_again_and_followed_up(page, panel):
    look = Tour()
    page.goto("/ask/")
    page.get_by_label("Task").fill("Which plan suits {{customer}}?\n\nThey need {{their needs}}.")
    page.get_by_role("radio", name="panel").check()
    page.get_by_role("radio", name="Quick").check()
    button(page, "Save this task").click()
    page.get_by_label("Name").fill("Pick a plan")
    look(page, "saved-edit")
    button(page, "Save").click()
    expect(page.get_by_text("2 blanks")).to_be_visible()
    look(page, "saved-list")

    link(page, "Use Pick a plan").click()
    page.get_by_label("Customer").fill("Acme")
    page.reload()
    button(page, "Start the run").click()
    expect(page.get_by_role("alert")).to_contain_text("Fill in “their needs”")
    page.get_by_label("Their needs").fill("low costs")
    with page.expect_response("**/files/?*"):
        upload = {"name": "prices.txt", "mimeType": "text/plain", "buffer": b"Tea costs 3."}
        page.locator("#attach").set_input_files(upload)
    expect(page.locator("#attached .attached")).to_be_visible()
    look(page, "saved-use")
    run(page)
    expect(heading(page, "Which plan suits Acme?")).to_be_visible()

    link(page, "Ask again").click()
    expect(page.locator("#attached")).to_contain_text("prices.txt")
    page.get_by_label("Task").fill("Which plan suits Zenith?")
    run(page)
    assert panel.asked("submit")[-1]["context"]["files"][0]["name"] == "prices.txt"

    link(page, "Follow up").click()
    page.get_by_label("Task").fill("And in a year?")
    run(page)
    earlier = page.get_by_role("list", name="Earlier in this thread")
    expect(earlier.locator("summary")).to_contain_text("Plan")
    earlier.locator("summary").click()
    look(page, "thread")
    earlier.get_by_role("link", name="Which plan suits Zenith?").click()
    expect(page.locator("#follow-ups a")).to_have_text("And in a year?")
    look(page, "thread-first")
    assert not look.faults
