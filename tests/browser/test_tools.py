from playwright.sync_api import expect

from tests.browser.steps import button, consensus, open_record
from tests.browser.tour import Tour
from tests.judging.tools.scenes import COST, author, html, step
from tests.support.server import FakeServer


def test_from_a_link_on_an_allowed_host_to_a_citation_in_its_snapshot(page, panel, verdion):
    look = Tour()
    with FakeServer() as site:
        site.play(html())
        link, host = f"{site.url}/prices", site.url.removeprefix("http://")
        steps = step("fetch", link), step("python", "seats = 37\nprint(seats * 42 * 10)")
        cites = [{"quote": COST}, {"query": "step 2", "result": "15540"}]
        panel.on("submit", author(*steps, cites=cites))
        page.goto("/admin/rings/allowedhost/add/")
        page.get_by_label("Team").select_option(index=1)
        page.get_by_label("Host").fill(host)
        page.get_by_role("button", name="Save", exact=True).click()
        page.goto("/ask/")
        page.get_by_role("radio", name="panel").check()
        page.get_by_label("Task").fill(
            f"What do 37 seats cost a year, by {link} or {site.url}/vat?"
        )
        expect(page.locator("#forecast")).to_contain_text("2 links, which will not be opened")
        look(page, "ask-closed-link")
        verdion.apply(panel.ring_file(fetch=True, python=True))
        page.get_by_label("Task").press_sequentially(" ")
        expect(page.locator("#forecast")).to_contain_text("Reading linked pages")
        look(page, "ask-tools")
        button(page, "Start the run").click()
        consensus(page).wait_for()

    expect(page.locator("#rests-on")).to_contain_text(link)
    expect(page.locator("#against")).to_contain_text("/vat")
    look(page, "sources")
    page.get_by_role("link", name="127.0.0.1-prices.html:").first.click()
    expect(page.locator("dialog [aria-current]")).to_contain_text(COST)
    expect(page.locator("#snapshot")).to_contain_text(f"A snapshot of {link}, read on")
    look(page, "snapshot")
    button(page, "Close").click()
    open_record(page)
    page.locator("#trails a").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("15540")
    look(page, "tool-trail")
    assert not look.faults, "\n".join(map(str, look.faults))
