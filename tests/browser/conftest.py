"""Real Chromium against `verdion serve`, which mails a real SMTP server."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.steps import launched
from tests.support.visitors import PASSWORD


# Playwright keeps an event loop running, under which Django refuses the other tests' queries.
@pytest.fixture(scope="package")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def serving(verdion, panel, smtp):
    verdion.env["VERDION_MAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"
    verdion.apply(panel.ring_file())
    return verdion.serve()


@pytest.fixture
def browse(chromium, serving, verdion):
    """Opens a page in a browser of its own. None may break, or load anything from elsewhere."""
    faults = []

    def open_page(**options):
        context = browsers.enter_context(
            chromium.new_context(base_url=serving.url, reduced_motion="reduce", **options)
        )
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        context.on("request", lambda sent: sent.url.startswith(serving.url) or faults.append(sent))
        return context.new_page()

    with ExitStack() as browsers:
        yield open_page
    assert not faults
    assert "Traceback" not in verdion.log()


@pytest.fixture
def page(browse, serving):
    """The owner's page, just after the first start."""
    page = browse()
    page.goto(serving.setup_link)
    page.get_by_label("Your name").fill("Owner")
    page.get_by_label("E-mail").fill("owner@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("link", name="Rings", exact=True)).to_be_visible()
    return page
