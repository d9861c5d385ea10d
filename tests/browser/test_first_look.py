"""The examples and other exports, Home, checking a question, and making a cheaper Ring."""

import json

from playwright.sync_api import expect

from tests.browser.steps import ask, button, go_to, heading
from tests.browser.test_track_record import choose
from tests.browser.tour import Tour
from tests.judging.providers.shapes import error
from tests.support import decisions, reviewing
from tests.support.server import FakeServer
from tests.tournaments.reports.test_records import GOLDEN
from tests.verdion_site.pages.ask.test_ask_first import models_at, reply
from verdion_site.runtime import examples

# As the first start does, but from a folder of this test's own, and with no run left.
OFFER = """
from pathlib import Path
from verdion_site.runtime import examples
ImportedRun.objects.all().delete()
Task.objects.all().delete()
examples.FOLDER = Path.cwd()
examples.open_examples(Team.default())
"""


def test_examples_and_exports_are_read_with_no_key(page, verdion, panel):
    look = Tour()
    expect(page.locator("#imports li")).to_have_count(len([*examples.FOLDER.glob("*.json")]))
    verdion.apply(decisions.ring_file(panel, on_failure="continue"))
    for stage, task in (decisions.object_to, decisions.LEASE), (decisions.split, decisions.RUNWAY):
        stage(panel)
        ask(page, task, "board")
        page.locator("#verdict").wait_for()
        verdion.write(f"{stage.__name__}.json", page.request.get(f"{page.url}export.json").text())
    reviewing.script(panel)
    contract = verdion.write("msa.txt", reviewing.AS_TEXT)
    asked = "panel", "Review this contract.", "--answer-form", "findings", "--file", contract
    verdion.write("review.json", verdion.run("export", verdion.report("ask", *asked)["run"]).stdout)
    page.goto("/")
    look(page, "home-with-runs")
    page.get_by_label("Grade").select_option("contested")
    button(page, "Show").click()
    expect(page.locator("#all li")).to_have_count(1)
    expect(page.locator("#all li")).to_contain_text(decisions.YES)
    button(page, "More").click()
    look(page, "home-filtered")

    verdion.run("shell", "-c", OFFER)
    page.goto("/")
    look(page, "home-with-examples")
    page.get_by_role("link", name="Review this contract").click()
    page.locator("#findings").get_by_text(reviewing.LOW_CAP["statement"]).click()
    expect(page.locator("#findings .citation").first).to_contain_text(reviewing.CAP)
    look(page, "example-review")
    page.go_back()
    page.get_by_role("link", name="Bridge loan or cost cuts").click()
    expect(page.locator("#provenance")).to_contain_text("a recording of a model's replies")
    expect(page.locator("#verdict")).to_contain_text(decisions.CRUX)
    look(page, "example")
    page.get_by_role("link", name="How it was decided").click()
    page.locator("#how summary").last.click()
    look(page, "example-how")
    page.get_by_role("link", name="The brief").click()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Remove").click()
    expect(page.locator("#imports li")).to_have_count(2)

    go_to(page, "Imported runs")
    (cited,) = (path for path in GOLDEN if path.stem == "rules-2-citations-audit-consensus")
    record = json.loads(cited.read_bytes())
    record["report"]["solution"]["text"] = "What I wish it had said"
    forged = json.dumps(record).encode()
    file = page.get_by_label("A run's full record")
    file.set_input_files({"name": "forged.json", "mimeType": "text/plain", "buffer": forged})
    button(page, "Verify and open").click()
    expect(page.get_by_role("alert")).to_contain_text("It does not verify")
    look(page, "import-refused")
    file.set_input_files(cited)
    button(page, "Verify and open").click()
    expect(page.locator("#provenance")).to_contain_text("Imported, and read-only")
    expect(page.locator("#answer .mark").first).to_contain_text("As recorded")
    look(page, "imported")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_a_question_is_checked_and_the_answers_go_with_it(page, verdion, panel):
    look, posted = Tour(), "Do you have proof of posting?"
    missing = [
        {"question": posted, "why": "Without it, the landlord can deny that notice was served."},
        {"question": "Is any rent unpaid?", "why": "Arrears often defeat a break option."},
    ]
    with FakeServer() as model:
        model.play(reply(missing), error(500, "Out of order"))
        verdion.apply(models_at(model.url))
        page.goto("/ask/")
        page.get_by_label("Task").fill(decisions.LEASE)
        page.get_by_role("radio", name="models").check()
        look(page, "ask-unchecked")
        button(page, "Check my question").click()
        page.get_by_label(posted).fill("Yes, a signed receipt")
        page.reload()
        expect(page.get_by_label(posted)).to_have_value("Yes, a signed receipt")
        expect(page.locator("[data-fact]:visible")).to_have_count(2)
        expect(page.get_by_text(missing[1]["why"])).to_be_visible()
        button(page, "Check my question").click()
        expect(page.locator("#facts")).to_contain_text("Out of order")
        look(page, "ask-checked")
        assert len(model.requests) == 2
    page.get_by_role("radio", name="panel").check()
    button(page, "Start the run").click()
    page.locator("#verdict").wait_for()
    assert "Yes, a signed receipt" in str(panel.asked("submit"))
    assert "Is any rent unpaid?" not in str(panel.asked())
    page.goto("/ask/")
    expect(page.locator("[data-fact]:visible")).to_have_count(0)
    assert not look.faults, "\n".join(map(str, look.faults))


def test_an_evaluation_names_a_cheaper_ring_and_one_click_makes_it(page, panel):
    look = Tour()
    panel.on("submit", {"text": "It is 7.", "answer": "7"})
    go_to(page, "Neurons")
    page.get_by_role("link", name="Evaluate the Ring").click()
    choose(page, "sums.csv", "task,expected\n" + "What is 3 + 4?,7\n" * 40)
    button(page, "Evaluate").click()
    heading(page, "A cheaper Ring should do: ann, bob and cy").wait_for(timeout=90_000)
    expect(page.locator("#cheaper")).to_contain_text("This is an estimate")
    look(page, "cheaper-ring")
    button(page, "Make this Ring").click()
    expect(page.get_by_text("“panel cheaper” is ready")).to_be_visible()
    page.goto("/ask/")
    expect(page.get_by_role("radio", name="panel cheaper 3 seats")).to_be_visible()
    assert not look.faults, "\n".join(map(str, look.faults))
