"""One invited expert against five models that agree."""

import json

from playwright.sync_api import expect

from tests.browser.steps import PHONE, ask, button, enter, heading, mail_to, open_record
from tests.browser.tour import Tour
from tests.judging.providers.shapes import openai
from tests.support.server import FakeServer

MODELS = ["alder", "birch", "cedar", "elm", "fir"]
COMBINED = "Yes. Your e-mail of 12 March was in time, so the lease ends on 30 September."
OBJECTION = "Clause 22 allows no notice by e-mail."
CHALLENGER = "Not yet. Under clause 22 an e-mail is no notice, so post a letter by 28 March."


def reply_as_a_model(handler):
    """All draft the same mistake, and as judges they see it once it is pointed out."""
    body = handler.received.body
    system, asked = body["messages"][0]["content"], body["messages"][-1]["content"]
    prompt = f"{system}{asked}"
    if '"camps"' in prompt:
        camp = {"labels": [*"12345"], "conclusion": "The e-mail was in time."}
        reply = {"points": [], "camps": [camp]}
    elif '"verdict"' in prompt:
        best = CHALLENGER if CHALLENGER in prompt else COMBINED
        first = prompt.index(best) < prompt.index("# Solution @2")
        conclusions = "same answer" if best == COMBINED else "different answers"
        reply = {"verdict": "@1" if first else "@2", "conclusions": conclusions}
    elif "ACTION" in prompt:
        return openai("ACTION: keep")
    elif "was soon enough" in prompt:
        reply = {"text": COMBINED}
    else:
        days = 14 + MODELS.index(body["model"])
        reply = {"text": f"Yes. The e-mail was soon enough, by {days} days."}
    return openai(json.dumps(reply))


def test_an_expert_objects_on_a_phone_and_overturns_five_models(page, browse, smtp, verdion):
    look = Tour()
    with FakeServer() as provider:
        provider.play(reply_as_a_model)
        priced = {"provider": "p", "input_price": 3, "output_price": 15}
        verdion.apply(
            {
                "providers": {"p": {"api": "openai", "base_url": provider.url}},
                "neurons": {name: {"model": name, **priced} for name in MODELS},
                "rings": {"counsel": {"seats": MODELS}},
            }
        )
        ask(page, "Have we given notice on the lease?", "counsel", guests={"ada": "judge"})
        expect(page.locator("#round-1").get_by_text("prefers the answer")).to_have_count(5)
        expect(page.locator("#steps [aria-current]")).to_have_text("Test")
        expect(page.locator("#people")).to_contain_text("could still change the result")
        look(page, "live-test")

        ada = enter(browse(**PHONE), smtp, "ada")

        def look_at_phone(name):
            ada.evaluate("scrollTo(0, 0)")
            look(ada, name)
            ada.set_viewport_size(PHONE["viewport"])

        ada.get_by_label("Your objection").fill(OBJECTION)
        expect(ada.locator("#live")).not_to_contain_text("Yes.")
        look_at_phone("desk-object")
        button(ada, "Neither will do").tap()

        heading(ada, "Do you stand by your objection?").wait_for()
        expect(ada.locator("#desk")).to_contain_text(OBJECTION)
        expect(page.locator("#round-1")).to_contain_text(OBJECTION)
        expect(page.locator("#people")).to_contain_text("Awaited: a reply on their objection")
        look_at_phone("desk-challenge")
        ada.get_by_text("Write a challenger").tap()
        expect(ada.get_by_label("Your solution", exact=True)).to_have_value(COMBINED)
        ada.get_by_label("Your solution", exact=True).fill(CHALLENGER)
        button(ada, "Send my challenger").tap()

        heading(ada, "Which is better?").wait_for()
        expect(page.locator("#round-2 .match.open")).to_be_visible()
        first = ada.locator("#desk article").first.inner_text()
        button(ada, "First is better" if CHALLENGER in first else "Second is better").tap()
        for reader in page, ada:
            expect(reader.locator("#answer")).to_contain_text(CHALLENGER)
    assert "Your objection was upheld" in mail_to(smtp, "ada", "The outcome").text
    open_record(page)
    expect(page.locator("#race .pips .on")).to_have_count(2)
    expect(page.locator("#how")).to_contain_text("Written by ada")
    expect(page.locator("#gaps")).to_have_count(0)
    look(page, "record-challenge")
    assert not look.faults, "\n".join(map(str, look.faults))
