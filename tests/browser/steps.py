from contextlib import contextmanager

from playwright.sync_api import Error, expect, sync_playwright

from tests.support.machine import chromium_on_path, missing
from tests.support.visitors import PASSWORD
from tests.support.waiting import wait_until

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
expect.set_options(timeout=30_000)


@contextmanager
def launched():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=chromium_on_path(), args=["--disable-gpu"]
            )
        except Error as error:
            cause = error.message.splitlines()[0]
            missing(f"Chromium did not start, so nothing was tried in a browser. {cause}")
        yield browser
        browser.close()


def ask(page, text="Which plan?", ring="panel", guests=None):
    """`guests` maps each name to what they are asked to do."""
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill(text)
    page.get_by_role("radio", name=ring).check()
    for number, (name, job) in enumerate((guests or {}).items(), 1):
        page.get_by_text("Invite guests" if number == 1 else "Add another guest").click()
        row = page.get_by_role("group", name=f"Guest {number}")
        row.get_by_label("E-mail").fill(f"{name}@example.com")
        row.get_by_label("Asked to").select_option(job)
    page.get_by_role("button", name="Start the run").click()
    page.wait_for_url("**/runs/*/")


def consensus(page):
    return page.locator("#verdict.consensus")


def open_record(page):
    page.get_by_role("link", name="How it was decided").click()


def heading(page, name):
    return page.get_by_role("heading", name=name)


def button(page, name):
    return page.get_by_role("button", name=name)


def mail_to(smtp, name, subject=""):
    def arrived():
        return [mail for mail in smtp.to(f"{name}@example.com") if subject in mail.subject]

    return wait_until(arrived)[-1]


def enter(page, smtp, name):
    page.goto(mail_to(smtp, name).link)
    button(page, "Continue").click()
    return page


def go_to(page, name):
    """Opens a page that the menu has behind “More”."""
    menu = page.get_by_role("navigation", name="Main")
    button(menu, "More").click()
    menu.get_by_role("link", name=name, exact=True).click()


def invite(page, name):
    go_to(page, "Members")
    page.get_by_role("form", name="Invite a member").get_by_label("E-mail").fill(
        f"{name}@example.com"
    )
    button(page, "Invite member").click()


def join(page, smtp, name, called):
    page.goto(mail_to(smtp, name).link)
    page.get_by_label("Your name").fill(called)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Create account and join").click()
    page.get_by_text("Welcome to").wait_for()
    return page


def better(page):
    """The button for the solution that the scripted panel prefers too."""
    heading(page, "Which is better?").wait_for()
    first, second = page.locator("#desk article .prose").all_inner_texts()
    return button(page, "First is better" if first > second else "Second is better")
