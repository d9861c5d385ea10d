"""A guest on a phone breaks a tie, while whoever asked watches."""

from playwright.sync_api import expect

from tests.browser.steps import PHONE, ask, button, enter, heading, mail_to
from tests.support.panel import first_shown


def test_a_guest_breaks_the_tie(page, browse, smtp, panel):
    panel.on("judge", first_shown)
    ask(page)
    form = page.get_by_role("form", name="Ask a person")
    form.get_by_label("E-mail").fill("ada@example.com")
    form.get_by_label("A note to them").fill("You ran the last migration.")
    button(page, "Ask them").click()
    expect(heading(page, "Waiting for ada")).to_be_visible()
    page.evaluate("window.neverReloaded = true")

    ada = enter(browse(**PHONE), smtp, "ada")
    expect(ada.locator("#desk")).to_contain_text("You ran the last migration.")
    button(ada, "Go with the second").tap()
    expect(ada.get_by_role("alert")).to_contain_text("Give your reason")
    ada.get_by_label("Your reason").fill("It can be rolled back.")
    button(ada, "Go with the second").tap()
    expect(heading(ada, "A person's decision")).to_be_visible()

    expect(heading(page, "ada chose")).to_be_visible()
    expect(page.locator("#settlement")).to_contain_text("It can be rolled back.")
    assert page.evaluate("window.neverReloaded")
    assert "It can be rolled back." in mail_to(smtp, "owner", "The tie is broken").text
