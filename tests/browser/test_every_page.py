"""A walk through every page, with 12 seats and very long solutions."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import (
    ask,
    better,
    button,
    consensus,
    enter,
    go_to,
    heading,
    invite,
    join,
    mail_to,
    open_record,
)
from tests.browser.tour import Tour
from tests.judging.providers.shapes import openai
from tests.support.panel import down, first_shown
from tests.support.server import FakeServer, Reply
from tests.support.visitors import PASSWORD

HOSTILE = '"><img src=x onerror=alert(1)><b hx-post="/sign-out/" hx-trigger="load">'
RICH = """## 先备份，再迁移

انقل البيانات على دفعات، ثم تحقق من النتيجة.

It costs $5 and $10 a month, and takes $t = \\frac{n}{r}$ hours.

$$\\sum_{i=1}^{n} i^2 = \\frac{n(n+1)(2n+1)}{6}$$

| Step | Owner | Window | Rollback | Verification | Hours |
|---|---|---|---|---|--:|
| Copy | Platform | Saturday | Snapshot | Checksums | 12 |

```python
def migrate(rows): return [copy(row) for row in rows if row.is_live and not row.is_archived]
```

"""
LONG = RICH + "Move the oldest tenants first, and keep the old cluster readable meanwhile. " * 60


def seat_twelve(verdion, panel):
    names = [f"planner-{n}" for n in range(10)] + ["a-seat-with-a-very-long-name-" * 2]
    panel.on("submit", lambda seat, _: {"text": f"Plan of {seat}\n\n{LONG}"}, seats=names)
    panel.on("revise", {"action": "keep"}, seats=names)
    panel.on("judge", first_shown, seats=names)
    panel.on("map", Reply("", 501), seats=names)
    neurons = {name: {"kind": "http", "url": f"{panel.server.url}/{name}"} for name in names}
    neurons["Ada"] = {"kind": "human", "email": "ada@example.com"}
    seats = [{"neuron": name, "judges": number > 7} for number, name in enumerate(neurons)]
    verdion.apply({"neurons": neurons, "rings": {"twelve": {"seats": seats}}})


def test_a_run_of_twelve_seats(page, browse, smtp, verdion, panel):
    look, ada = Tour(), browse()
    seat_twelve(verdion, panel)
    ask(page, f"How should we migrate the billing database?\n\n{RICH}", "twelve")
    expect(page.locator("#people")).to_contain_text("E-mailed")
    look(page, "run-drafts")
    ada.goto(mail_to(smtp, "ada").link)
    look(ada, "enter")
    button(ada, "Continue").click()
    ada.get_by_label("Your solution", exact=True).fill(RICH)
    ada.get_by_label("Let me revise").check()
    button(ada, "Preview").click()
    ada.locator("#preview table").wait_for()
    look(ada, "desk-submit")
    button(ada, "Send my solution").click()
    expect(better(ada)).to_be_enabled()
    look(ada, "desk-ballot")
    expect(page.locator("#people")).to_contain_text("Their vote")
    look(page, "run-awaiting")
    better(ada).click()
    ada.get_by_text("Revise mine").click()
    look(ada, "desk-revise")
    ada.get_by_role("link", name="Inbox").click()
    look(ada, "inbox")
    button(page, "Go on without").click()
    heading(page, "Four ways forward").wait_for()
    expect(page.locator(".side").first).to_be_visible()
    look(page, "escalation")
    open_record(page)
    page.locator("a.match").last.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_role("region", name=re.compile("^Solution [A-Z]"))).to_have_count(2)
    look(page, "match")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_a_result_and_text_of_every_kind(page, browse, smtp, panel):
    look = Tour()
    panel.on("submit", {"text": f"Plan 9\n\n{RICH}{HOSTILE}"}, seats=["dee"])
    panel.on("submit", down, {"text": LONG}, seats=["ann"])
    invite(page, "mate")
    mate = join(browse(), smtp, "mate", HOSTILE)
    ask(mate, f"{HOSTILE}\n\n{RICH}{HOSTILE}", guests={"ada": "judge"})
    ada = enter(browse(), smtp, "ada")
    better(ada).wait_for()
    ada.get_by_text("Decline this task").click()
    ada.get_by_label("A word to the team").fill(HOSTILE)
    button(ada, "Decline").click()
    consensus(mate).wait_for()
    mate.get_by_label("Add a comment").fill(RICH + HOSTILE)
    button(mate, "Post comment").click()
    mate.get_by_text("The whole task").click()
    for part in "#task", "#answer", "#comments":
        prose = mate.locator(f"{part} .prose")
        for text in HOSTILE, "先备份，再迁移", "It costs $5 and $10 a month":
            expect(prose).to_contain_text(text)
        expect(prose.get_by_text("انقل البيانات")).to_have_css("direction", "rtl")
        expect(prose.get_by_role("cell", name="12")).to_have_css("text-align", "right")
        expect(prose.locator("math mfrac")).to_have_count(2)
        expect(prose.locator("pre .code-k").first).to_have_text("def")
    look(mate, "result")
    consensus(ada).wait_for()
    look(ada, "result-for-expert")

    mate.emulate_media(media="print")
    mate.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(mate.locator("#dissent .prose").first).to_be_visible()
    assert mate.locator("button:visible, nav:visible, textarea:visible").count() == 0
    if folder := os.environ.get("SCREENSHOTS"):
        mate.pdf(path=Path(folder, "print.pdf"))
    mate.emulate_media(media="screen")

    result = mate.url
    mate.get_by_role("link", name="Share").click()
    button(mate, "Make a link").click()
    look(mate, "link-to-copy")
    reader = browse()
    reader.goto(mate.locator("#link").inner_text())
    look(reader, "shared")
    mate.get_by_role("link", name="Done").click()
    look(mate, "shares")
    mate.goto(f"{result}solutions/s1/")
    look(mate, "solution")
    for path in result, "/", "/teams/1/members/", "/admin/rings/user/", "/admin/tournaments/run/":
        page.goto(path)
        expect(page.locator("body")).to_contain_text(HOSTILE)
        assert page.locator("img[onerror], b[hx-post]").count() == 0
    assert not look.faults, "\n".join(map(str, look.faults))


def test_the_teams_pages(page, browse, smtp, verdion, panel):
    look = Tour()
    look(page, "home-empty")
    go_to(page, "Usage")
    look(page, "usage-empty")
    with FakeServer() as provider:
        usage = {"usage": {"prompt_tokens": 900, "completion_tokens": 100}}
        provider.play(openai('{"text": "Lima", "key_points": [], "verdict": "tie"}') | usage)
        models = {n: {"provider": "p", "model": f"model-{n}"} for n in "abcd"}
        for price, name in enumerate("abc", 1):
            models[name] |= {"input_price": 30 * price, "output_price": 90}
        hosts = {"p": {"api": "openai", "base_url": provider.url}}
        verdion.apply(
            {"providers": hosts, "neurons": models, "rings": {"llms": {"seats": [*"abcd"]}}}
        )
        ask(page, "What is the capital of Peru?", "llms")
        page.get_by_role("link", name="Follow up").click()
    page.get_by_text("Invite guests").click()
    page.get_by_role("group", name="Guest 1").get_by_label("E-mail").fill("ben@example.com")
    expect(page.locator("#forecast")).to_contain_text("ben@example.com")
    look(page, "ask")
    panel.on("submit", down, seats=["ann"])
    ask(page, guests={"owner": "both"})
    heading(page, "A neuron failed").wait_for()
    look(page, "run-paused")
    page.goto("/admin/rings/team/1/change/")
    page.get_by_label("Monthly cap in US dollars").fill("2")
    page.get_by_role("button", name="Save", exact=True).click()
    page.goto("/")
    page.locator(".menu summary").click()
    look(page, "home")
    invite(page, "mate")
    form = page.get_by_role("form", name="Give an expert")
    form.get_by_label("E-mail").fill("ada@example.com")
    button(form, "Invite expert").click()
    look(page, "members")
    page.goto("/admin/rings/webhook/add/")
    page.get_by_label("Team").select_option(index=1)
    page.get_by_label("Address").fill(f"{panel.server.url}/hook")
    page.get_by_role("button", name="Save", exact=True).click()
    look(page, "admin-webhooks")
    page.goto("/teams/1/api/")
    page.get_by_role("textbox").fill(HOSTILE)
    button(page, "Make token").click()
    token = page.locator("#token").inner_text()
    look(page, "api")
    page.get_by_role("link", name="API reference").click()
    button(page, "Authorize").click()
    page.get_by_role("textbox").fill(token)
    button(page, "Apply credentials").click()
    button(page, "Close").click()
    page.get_by_text("List Rings").click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"llms"')
    for name, path in (
        ("usage", "/teams/1/usage/"),
        ("account", "/account/"),
        ("connect", "/connect/"),
    ):
        page.goto(path)
        look(page, name)
    for name in (
        "",
        "rings/ring/",
        "rings/ring/2/change/",
        "rings/neuron/add/",
        "rings/provider/add/",
        "rings/team/1/change/",
        "rings/user/1/change/",
        "tournaments/run/1/change/",
        "judging/call/",
        "judging/call/1/change/",
    ):
        page.goto(f"/admin/{name}")
        look(page, f"admin-{name.replace('/', '-')}")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_the_ways_in(browse, serving, smtp):
    look, page, stranger = Tour(), browse(), browse()
    page.goto(serving.setup_link)
    look(page, "setup")
    for label, text in (
        ("Your name", "Owner"),
        ("E-mail", "owner@example.com"),
        ("Password", PASSWORD),
    ):
        page.get_by_label(label).fill(text)
    button(page, "Create account").click()
    ask(page, guests={"ada": "both"})
    invite(page, "mate")
    enter(browse(), smtp, "ada").wait_for_url("**/runs/*/")
    stranger.set_content(mail_to(smtp, "ada").html)
    look(stranger, "mail")
    stranger.goto("/recover/")
    look(stranger, "recover")
    stranger.get_by_label("E-mail").fill("owner@example.com")
    button(stranger, "E-mail me a link").click()
    pages = {
        "sign-in": "/sign-in/",
        "reset": mail_to(smtp, "owner").link,
        "join": mail_to(smtp, "mate").link,
        "spent-link": mail_to(smtp, "ada").link,
        "unknown-link": "/enter/nothing/",
        "not-found": "/shared/nothing/",
    }
    for name, address in pages.items():
        stranger.goto(address)
        look(stranger, name)
    assert not look.faults, "\n".join(map(str, look.faults))
