"""From Ask to a combined answer with its map, or to a ranking of options."""

from playwright.sync_api import expect

from tests.browser.steps import ask, button, enter, heading, open_record
from tests.browser.tour import Tour
from tests.support import backups
from tests.tournaments.kinds.flows.scenes import flows_of

BID = "## Northwind\n\n**$40,000**, fixed, in 12 weeks.\n\n- Two engineers\n- A year of support"
PRICES = {"Northwind": 40, "Contoso": 55, "Fabrikam": 70}


def price(text):
    return next(amount for name, amount in PRICES.items() if name in text)


def cheaper(seat, request):
    a, b = (price(request[side]["text"]) for side in "ab")
    better = "first" if a < b else "second"
    explanation = f"The {better} option costs ${abs(a - b)},000 less."
    return {"verdict": "a" if a < b else "b", "explanation": explanation}


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def option(page, number):
    return page.get_by_label(f"Option {number}", exact=True)


def open_options(page):
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill("Which bid should we take for the new shop?")
    page.get_by_role("radio", name="panel").check()
    page.get_by_text("Options: choose among").click()
    return page.get_by_label("Or read each from a file")


def test_agreeing_drafts_become_one_answer_whose_points_open_to_quotes(page, browse, panel):
    look = Tour()
    backups.agree(panel)
    combining = panel.hold("combine")
    ask(page, backups.TASK)
    expect(page.locator("#combining")).to_contain_text("Being written")
    page.reload()
    expect(page.locator("#status")).to_contain_text("writing one answer from the drafts")
    look(page, "run-combining")
    combining.set()

    expect(page.locator("#how-far")).to_contain_text("All four reached this answer")
    expect(page.locator("#answer .answer-line")).to_contain_text("No")
    expect(button(page, "Copy")).to_have_attribute("data-copy", backups.COMBINED)
    point = page.locator("#map .agreed details").first
    expect(point).to_contain_text("4 of 4 drafts")
    expect(point.locator("blockquote").first).to_be_hidden()
    page.get_by_text("Once a night is often enough.").click()
    expect(page.get_by_text("“can lose a whole day of orders”")).to_be_visible()
    look(page, "combined")

    point.get_by_text("A backup on the same server is lost with it.").click()
    expect(point.locator("blockquote:visible")).to_have_count(4)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator("#answer table").evaluate("table => table.scrollWidth > table.clientWidth")
    open_record(page)
    page.get_by_text("What changed from the winning draft").click()
    expect(page.locator("#changes")).to_contain_text("Restore one every month")
    page.get_by_text("Could this have come about by luck?").click()
    expect(page.locator("#trust")).to_contain_text("arbitrary taste")
    look(page, "combined-opened")
    page.get_by_role("link", name="See what it changed").click()
    expect(page.get_by_role("dialog")).to_contain_text("Combined text by")
    look(page, "combined-changes")
    button(page, "Close").click()

    page.get_by_role("link", name="The brief").click()
    page.get_by_role("link", name="Share").click()
    button(page, "Make a link").click()
    reader = browse()
    reader.goto(page.locator("#link").inner_text())
    open_record(reader)
    reader.get_by_text("Could this have come about by luck?").click()
    expect(reader.locator("#trust")).to_contain_text("flipped coins")
    expect(reader.locator("#map")).to_contain_text("It was not voted on")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_a_dispute_and_a_stacks_answer_are_mapped_too(page, verdion, panel):
    look = Tour()
    backups.split(panel)
    ask(page, backups.TASK)
    expect(heading(page, "No agreement")).to_be_visible()
    expect(page.locator("#map")).to_contain_text("1 of 4 drafts; 1 against")
    look(page, "split")
    backups.agree(panel)
    verdion.apply(panel.ring_file() | flows_of("panel"))
    ask(page, backups.TASK, "panel stacks")
    expect(page.locator("#how-far")).to_contain_text("All four reached this answer")
    expect(page.locator("#answer")).to_contain_text("Restore one every month")
    look(page, "stack-combined")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_three_options_are_ranked_with_a_person_voting(page, browse, smtp, panel):
    look = Tour()
    panel.on("judge", cheaper)
    chooser = open_options(page)
    option(page, 1).fill("Contoso: $55,000, in 10 weeks")
    option(page, 2).fill("Contoso: $55,000, in 10 weeks")
    chooser.set_input_files(file("bid-7.md", BID.encode()))
    expect(page.locator("#forecast")).to_contain_text("3, to be ranked")
    page.get_by_text("Invite guests").click()
    guest = page.get_by_role("group", name="Guest 1")
    guest.get_by_label("E-mail").fill("ada@example.com")
    guest.get_by_label("Asked to").select_option("judge")
    button(page, "Start the run").click()
    expect(page.get_by_role("alert").first).to_have_text("Options 1 and 2 are the same.")
    expect(page.locator("#options")).to_contain_text("bid-7.md")
    option(page, 2).fill("Fabrikam: $70,000, in 6 weeks")
    expect(page.locator("#luck")).to_contain_text("by arbitrary tastes")
    look(page, "ask-options")
    button(page, "Start the run").click()

    ada = enter(browse(), smtp, "ada")
    expect(heading(ada, "Which option is better?")).to_be_visible()
    expect(ada.locator("main")).not_to_contain_text("bid-7")
    expect(ada.get_by_role("radio")).to_have_count(0)
    look(ada, "desk-options")
    while not ada.locator("#ranking").count():
        ada.locator("#ranking, .verdicts").first.wait_for()
        if ada.locator(".verdicts").count():
            step = ada.locator("[data-step]").get_attribute("data-step")
            first, second = map(price, ada.locator("#desk article .prose").all_inner_texts())
            button(ada, "First is better" if first < second else "Second is better").click()
            expect(ada.locator("[data-step]")).not_to_have_attribute("data-step", step)

    expect(page.locator("#answer .answer-line")).to_have_text("bid-7.md")
    places = page.locator("#ranking summary")
    expect(places).to_contain_text(["bid-7.md"])
    expect(places).to_have_count(3)
    expect(places.first).to_contain_text("People")
    expect(page.locator("#ranking")).to_contain_text("Option C costs")
    expect(page.locator("#files")).to_have_count(0)
    look(page, "ranking")
    assert not panel.asked("submit") and "bid-7" not in str(panel.asked())
    assert not look.faults, "\n".join(map(str, look.faults))


def test_files_that_cannot_be_options_say_why_and_the_rest_outlive_the_page(page):
    chooser = open_options(page)
    chooser.set_input_files(file("photo.jpg", bytes(range(9)) * 99))
    expect(page.locator("#options")).to_contain_text("photo.jpg: It has no readable text")
    expect(option(page, 1)).to_be_visible()
    chooser.set_input_files([file(f"{n}.txt", b"Bid %d" % n) for n in range(1, 14)])
    expect(page.locator("#options")).to_contain_text("13.txt was left out: 12 options are the most")
    expect(page.locator("#forecast")).to_contain_text("12, to be ranked")
    expect(button(page, "Add another option")).to_be_hidden()
    button(page, "Remove 3.txt").click()
    expect(option(page, 3)).to_be_visible()
    expect(page.locator("#forecast")).to_contain_text("11, to be ranked")
    option(page, 3).fill("A typed bid")
    page.locator("#attach").set_input_files(file("terms.txt", b"Pay in 30 days"))
    expect(button(page, "Remove terms.txt")).to_be_visible()
    for come_back in page.reload, page.get_by_role("link", name="Ask", exact=True).click:
        come_back()
        expect(button(page, "Remove terms.txt")).to_be_visible()
        expect(option(page, 3)).to_have_value("A typed bid")
        expect(page.locator("#forecast")).to_contain_text("12, to be ranked")
