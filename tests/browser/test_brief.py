"""The brief in a browser: on a phone, on paper, and answered in place."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, ask, button, consensus, heading, open_record
from tests.browser.tour import Tour
from tests.support import decisions

# The glossary's words, but for those that a brief explains or uses as anyone would.
JARGON = re.compile(
    r"\b(ballot|bias|bye|camp|centre|consensus|dissent|editor|final|flow|gap|heat|map|merged|neuron"
    r"|position|rejection|ring|rounds?(?! to it)|seat|seed|solution|weight)s?\b",
    re.IGNORECASE,
)
A_PAGE = f"{decisions.LONG}\n\n{decisions.LONG}"  # 600 words and two tables
SMALL_BUTTONS = """() => [...document.querySelectorAll("button, .button, .tabs a")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().height < 44)
    .map((each) => each.textContent)"""


@pytest.fixture(autouse=True)
def _board(verdion, panel):
    verdion.apply(decisions.ring_file(panel))


def print_front(page):
    """Gives the text of each printed page that comes before "How it was decided"."""
    pages = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf())]
    opens = [text.startswith("How it was decided") for text in pages]
    return pages[: opens.index(True)]


def check_paper(page, *parts):
    front = print_front(page)
    said = " ".join(" ".join(front).split())
    assert len(front) <= 2 and not JARGON.findall(said)
    assert all(part in said for part in (*parts, "Each member of a panel drafted an answer"))


def test_a_split_is_answered_in_place_and_both_results_fit_two_pages(page, panel, browse):
    decisions.split(panel)
    ask(page, decisions.RUNWAY, "board")
    expect(heading(page, "Bridge loan or cost cuts")).to_be_visible()
    (tour := Tour())(page, "brief-memo")
    check_paper(page, decisions.CRUX, "Choose this if growth rests", decisions.CHURN)

    first = page.url
    page.get_by_label(decisions.CHURN).fill("Four fifths.")
    page.reload()
    expect(page.get_by_label(decisions.CHURN)).to_have_value("Four fifths.")
    decisions.agree(panel)
    panel.on("combine", {"text": A_PAGE, "answer": decisions.YES}, seats=decisions.FIVE)
    drafting = panel.hold("submit")
    button(page, "Ask again with these answers").click()
    expect(page.locator("#live")).to_contain_text("First drafts")
    drafting.set()
    expect(consensus(page)).to_be_visible()
    expect(page.locator("#changed")).to_contain_text("Four fifths.")
    expect(page.locator("#live")).to_be_hidden()
    tour(page, "brief-answer")
    check_paper(page, "If the landlord still disputes it", "Firm", "No rent is in arrears.")

    open_record(page)
    page.reload()
    expect(page.locator("#live")).to_be_visible()
    expect(consensus(page)).to_be_hidden()
    page.get_by_text("What changed from the winning draft").click()
    expect(page.locator("#changes")).to_contain_text("Condition · What it asks")
    assert "**" not in page.locator("#changes").inner_text()
    tour(page, "brief-record")
    assert not tour.faults

    phone = browse(storage_state=page.context.storage_state(), **PHONE)
    for address in page.url.partition("#")[0], first:
        phone.goto(address)
        expect(phone.locator("#verdict .answer-line")).to_be_in_viewport(ratio=1)
        assert not phone.evaluate(SMALL_BUTTONS)
    expect(phone.get_by_label(decisions.CHURN)).to_have_value("")
