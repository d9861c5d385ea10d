"""Real Chromium against `verdion serve`."""

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.machine import chromium_on_path, missing

expect.set_options(timeout=30_000)


# Playwright keeps an event loop running, under which Django refuses the other tests' queries.
@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=chromium_on_path())
        except Error as error:
            cause = error.message.splitlines()[0]
            missing(f"Chromium did not start, so nothing was tried in a browser. {cause}")
        yield browser
        browser.close()


@pytest.fixture
def serving(verdion, panel):
    verdion.apply(panel.ring_file())
    return verdion.serve()


@pytest.fixture
def page(chromium, serving, verdion):
    """The owner's page, just after the first start. It may load nothing from anywhere else."""
    faults = []
    with chromium.new_context(base_url=serving.url) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        page.on("request", lambda sent: sent.url.startswith(serving.url) or faults.append(sent))
        page.goto(serving.setup_link)
        page.get_by_label("Your name").fill("Owner")
        page.get_by_label("E-mail").fill("owner@example.com")
        page.get_by_label("Password").fill("correct horse 9")
        page.get_by_role("button", name="Create account").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        yield page
    assert not faults
    assert "Traceback" not in verdion.log()
