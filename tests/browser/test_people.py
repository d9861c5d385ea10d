"""People in the Ring, each in a browser of their own."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    PHONE,
    ask,
    better,
    button,
    consensus,
    enter,
    go_to,
    invite,
    join,
    mail_to,
)
from tests.support.visitors import PASSWORD


def test_an_owner_a_teammate_and_an_expert_play_a_run_of_programs_and_people(page, browse, smtp):
    invite(page, "mate")
    mate = join(browse(), smtp, "mate", "Mate")
    ask(page, "Which plan?\nThe cheap one is risky.", guests={"ada": "both"})
    mate.get_by_role("link", name="Which plan?").click()
    watchers = page, mate
    for watcher in watchers:
        expect(watcher.locator("#people")).to_contain_text("Awaited: 1 first draft")
        expect(watcher.locator("#people")).to_contain_text("E-mailed")
        watcher.evaluate("window.neverReloaded = true")

    invitation = mail_to(smtp, "ada")
    assert httpx.get(invitation.link, follow_redirects=True, trust_env=False).status_code == 200
    ada = browse(**PHONE)
    ada.set_content(invitation.html)
    ada.get_by_role("link", name="Open the task").tap()
    button(ada, "Continue").tap()
    expect(ada.get_by_text("The cheap one is risky.")).to_be_visible()

    ada.get_by_label("Your solution", exact=True).fill("Plan 2b, with a **rollback**")
    ada.get_by_label("Let me revise").check()
    button(ada, "Preview").tap()
    expect(ada.locator("#preview strong")).to_have_text("rollback")
    button(ada, "Send my solution").tap()
    ada.evaluate("window.neverReloaded = true")
    for watcher in watchers:
        expect(watcher.locator("#race")).to_contain_text("Held by ada")
        expect(watcher.locator("#people")).to_contain_text("Awaited: 1 ballot")

    mate.get_by_label("Add a comment").fill("Looks close")
    button(mate, "Post comment").click()
    expect(page.locator("#comments")).to_contain_text("Looks close")
    page.get_by_label("Add a comment").fill("Half a thought")

    better(ada).tap()
    expect(ada.locator("#round-1")).to_contain_text("Won by")
    expect(ada.locator("main")).not_to_contain_text("Held by")
    for watcher in watchers:
        expect(watcher.locator("#people")).to_contain_text("Awaited: 1 revision")
    ada.get_by_text("Revise mine").tap()
    ada.get_by_label("Your solution", exact=True).fill("Plan 9")
    button(ada, "Send my revision").tap()
    for watcher in *watchers, ada:
        expect(watcher.locator("#race")).to_contain_text("Plan 9")
    # The draw decides whether round 3 needs a new ballot, or carries hers over.
    while not ada.locator("#answer").count():
        ada.locator("#answer, .verdicts").first.wait_for()
        if ada.locator(".verdicts").count():
            step = ada.locator("[data-step]").get_attribute("data-step")
            better(ada).tap()
            expect(ada.locator("[data-step]")).not_to_have_attribute("data-step", step)

    for watcher in *watchers, ada:
        expect(watcher.locator("#outline")).to_contain_text("Written by ada")
        assert watcher.evaluate("window.neverReloaded")
    expect(ada.locator("#desk")).to_contain_text("Your solution is the Consensus")
    assert "Your solution is the Consensus" in mail_to(smtp, "ada", "The outcome").text
    assert len(smtp.to("ada@example.com")) == 2

    expect(page.get_by_label("Add a comment")).to_have_value("Half a thought")
    button(page, "Post comment").click()
    expect(mate.locator("#comments")).to_contain_text("Half a thought")
    expect(page.get_by_label("Add a comment")).to_have_value("")


@pytest.fixture
def ada(page, browse, smtp):
    ask(page, guests={"ada": "both"})
    ada = enter(browse(), smtp, "ada")
    ada.get_by_label("Your solution", exact=True).fill("An hour's work")
    return ada


def test_a_draft_survives_a_reload_a_second_tab_and_being_too_late(page, ada):
    ada.get_by_label("Let me revise").check()
    ada.reload()
    expect(ada.get_by_label("Let me revise")).to_be_checked()
    expect(ada.get_by_label("Your solution", exact=True)).to_have_value("An hour's work")
    tab = ada.context.new_page()
    tab.goto(ada.url)
    expect(tab.get_by_label("Your solution", exact=True)).to_have_value("An hour's work")

    button(page, "Go on without").click()
    expect(consensus(ada)).to_be_visible()
    button(ada, "Send my solution").click()
    expect(ada.get_by_text("it could not count")).to_be_visible()
    expect(ada.get_by_label("What you had typed")).to_have_value("An hour's work")
    tab.reload()
    expect(tab.get_by_label("You typed this")).to_have_value("An hour's work")


def test_an_expert_declines_and_the_owner_sees_why(page, ada):
    ada.get_by_text("Decline this task").click()
    ada.get_by_label("A word to the team").fill("Not my field")
    button(ada, "Decline").click()
    expect(consensus(page)).to_be_visible()
    expect(page.locator("#events")).to_contain_text("ada declined. Not my field")


def test_a_key_is_a_whole_ballot_and_a_double_click_only_one(page, browse, smtp, verdion, panel):
    document = panel.ring_file()
    document["neurons"]["ada"] = {"kind": "human", "email": "ada@example.com"}
    seat = {"neuron": "ada", "submits": False, "judges_heats": True, "weight": 2}
    document["rings"]["panel"]["seats"] = [*document["rings"]["panel"]["seats"], seat]
    verdion.apply(document)
    ask(page)
    ada, sent = enter(browse(), smtp, "ada"), []
    ada.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))
    expect(ada.locator("#desk")).to_contain_text("1 more after this")
    ada.get_by_text("Add a note").click()
    ada.get_by_label("Why").press_sequentially("1 or 2, not t")
    ada.get_by_label("Yes, they agree").press("Enter")
    better(ada).dblclick(delay=120)
    expect(ada.locator("#desk")).not_to_contain_text("1 more after this")
    expect(better(ada)).to_be_enabled()
    assert len(sent) == 1
    ada.keyboard.press("t")
    expect(page.locator("#round-1 .match.open")).to_contain_text(["Final"])
    assert len(sent) == 2 and "verdict=tie" in sent[1]


def test_an_open_page_outlives_a_new_password_set_in_another_tab(page):
    ask(page, guests={"ada": "both"})
    expect(page.locator("#people")).to_contain_text("Awaited: 1 first draft")
    tab = page.context.new_page()
    tab.goto(page.url.partition("/runs/")[0] + "/account/")
    tab.fill("[name=old_password]", PASSWORD)
    for name in ("new_password1", "new_password2"):
        tab.fill(f"[name={name}]", f"{PASSWORD} anew")
    with tab.expect_navigation():
        button(tab, "Change password").click()
    tab.goto(page.url)
    tab.get_by_label("Add a comment").fill("Still here")
    button(tab, "Post comment").click()
    expect(page.get_by_text("Still here")).to_be_visible()


def test_a_removed_members_open_page_goes_dead(page, browse, smtp):
    invite(page, "mate")
    mate = join(browse(), smtp, "mate", "Mate")
    ask(page, guests={"ada": "both"})
    expect(mate.get_by_role("link", name="Which plan?")).to_be_visible()
    go_to(page, "Members")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("listitem").filter(has_text="Mate").get_by_text("Remove").click()
    expect(mate.get_by_text("no longer open to you")).to_be_visible()
    assert "Which plan?" not in mate.content()
