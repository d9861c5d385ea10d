"""Single sign-on through a real provider, a second factor, and a channel for notices."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, go_to, heading, invite, mail_to
from tests.browser.tour import Tour
from tests.support.identity_provider import app_code, identity_provider
from tests.support.server import FakeServer, Reply
from tests.support.visitors import PASSWORD
from tests.support.waiting import wait_until


@pytest.fixture
def provider():
    with ExitStack() as running:
        provider = running.enter_context(identity_provider())
        provider.stop = running.close
        yield provider


@pytest.fixture
def verdion(verdion, provider):
    verdion.env |= {
        "VERDION_SSO_ISSUER": provider.url,
        "VERDION_SSO_CLIENT_ID": "verdion",
        "VERDION_SSO_CLIENT_SECRET": "a client secret",
        "VERDION_SSO_NAME": "Acme ID",
        "VERDION_SSO_DOMAINS": "example.com",
    }
    return verdion


@pytest.fixture
def tour():
    yield (tour := Tour())
    assert not tour.faults


@pytest.fixture
def visitor(chromium, serving, provider):
    """A browser that may go to the provider too, whose page would load a style sheet from afar."""
    with chromium.new_context(base_url=serving.url, reduced_motion="reduce") as context:
        ours = (serving.url, provider.url)
        context.route(lambda url: not url.startswith(ours), lambda route: route.abort())
        yield context.new_page()


def at_provider(page, link, subject):
    page.get_by_role("link", name=link).click()
    page.get_by_placeholder("sub").fill(subject)
    button(page, "Authorize").click()


def test_only_a_verified_address_of_our_own_gets_in(page, visitor, provider, smtp, tour, verdion):
    provider.knows("unverified", email="ada@example.com", email_verified=False)
    provider.knows("foreign", email="ada@example.org")
    provider.knows("ada", name="Ada Lovelace")
    invite(page, "ada")
    visitor.goto("/")
    tour(visitor, "sign-in-sso")
    at_provider(visitor, "Sign in with Acme ID", "unverified")
    expect(visitor.get_by_role("alert")).to_contain_text("has not verified")
    at_provider(visitor, "another account", "foreign")
    expect(visitor.get_by_role("alert")).to_contain_text("only addresses at example.com")
    tour(visitor, "sso-refused")

    visitor.goto(mail_to(smtp, "ada").link)
    tour(visitor, "join-sso")
    at_provider(visitor, "Join with Acme ID", "ada")
    expect(visitor.get_by_text("Welcome to the team “default”")).to_be_visible()
    visitor.get_by_text("Ada Lovelace").click()
    button(visitor, "Sign out").click()
    visitor.goto("/account/")
    at_provider(visitor, "Sign in with Acme ID", "ada")
    expect(visitor.get_by_text("You sign in with Acme ID")).to_be_visible()

    provider.stop()
    visitor.context.clear_cookies()
    visitor.goto("/sso/")
    expect(heading(visitor, "Single sign-on is not working")).to_be_visible()
    tour(visitor, "sso-down")
    link = verdion.run("rescue", "owner@example.com").stdout.strip()
    visitor.goto(link[link.index("/rescue/") :])
    tour(visitor, "rescue")
    button(visitor, "Sign in").click()
    visitor.wait_for_url("**/admin/")


def test_an_owner_sets_up_a_second_factor_and_a_channel(page, tour):
    page.goto("/account/")
    page.get_by_role("link", name="Set up a second factor").click()
    key = page.locator("#key").inner_text()
    tour(page, "second-factor-new")
    page.get_by_label("Code", exact=True).fill(app_code(key))
    page.get_by_label("Your password").fill(PASSWORD)
    button(page, "Turn it on").click()
    expect(heading(page, "Your recovery codes")).to_be_visible()
    tour(page, "recovery-codes")
    page.get_by_role("link", name="I have saved them").click()
    page.get_by_role("link", name="Change the second factor").click()
    expect(heading(page, "Your second factor")).to_be_visible()
    tour(page, "second-factor")
    page.context.clear_cookies()
    page.goto("/")
    page.get_by_label("E-mail").fill("owner@example.com")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    button(page, "Sign in").click()
    expect(heading(page, "Enter your code")).to_be_visible()
    tour(page, "second-step")
    page.get_by_label("Code").fill(app_code(key, 1))
    button(page, "Sign in").click()

    go_to(page, "Notices")
    with FakeServer() as chat:
        chat.play(Reply(status=404), Reply())
        page.get_by_label("Name").fill("decisions")
        page.get_by_label("Address").fill(f"{chat.url}/hooks/{'h' * 26}")
        button(page, "Add channel").click()
        for said in "The test did not reach", "Mattermost accepted a test":
            button(page, "Send a test").click()
            expect(page.get_by_text(said)).to_be_visible()
        tour(page, "notices")
        page.get_by_role("link", name="Change").click()
        page.get_by_text("Where do I get the address?").click()
        tour(page, "channel")
        page.goto("/admin/tournaments/channel/1/change/")
        tour(page, "admin-channel")
        page.goto("/")
        ask(page)
        wait_until(lambda: [each for each in chat.requests if page.url in each.body["text"]])
