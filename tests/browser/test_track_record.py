from playwright.sync_api import expect

from tests.browser.steps import ask, button, go_to, heading
from tests.browser.tour import Tour
from tests.support.panel import BEST
from tests.tournaments.track_record.teaching import mislead, pairs_file


def choose(page, name, text):
    page.get_by_label("File").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def test_a_team_calibrates_marks_and_evaluates_its_ring(page, panel):
    look = Tour()
    mislead(panel)
    ask(page)
    expect(page.locator("#answer")).to_contain_text("Plan 0")
    button(page, "None was").click()
    page.get_by_role("link", name="the track record").click()
    page.get_by_role("link", name="Calibrate its judges").click()
    choose(page, "wrong.csv", "task,a,b,better\nx,1,2,both\n")
    expect(page.locator("#forecast")).to_contain_text("Line 2: “better” is “both”")
    choose(page, "pairs.csv", pairs_file())
    expect(page.locator("#forecast")).to_contain_text("About 320")
    look(page, "calibrate")
    judging = panel.hold("judge")
    button(page, "Calibrate").click()
    expect(page.locator("#progress")).to_contain_text("0 of 40 pairs")
    judging.set()
    heading(page, "The weights after it").wait_for()
    look(page, "calibrated")
    ask(page)
    expect(page.locator("#answer")).to_contain_text(BEST)

    go_to(page, "Neurons")
    page.get_by_role("link", name="Evaluate the Ring").click()
    choose(page, "plans.csv", f"task,expected\nFirst?,{BEST}\nSecond?,{BEST}\nThird?,Plan 1\n")
    expect(page.locator("#forecast")).to_contain_text("3 tasks")
    panel.on("relate", {"relation": "contradicts"})
    button(page, "Evaluate").click()
    expect(page.locator("#verdict")).to_contain_text("answered 3 of 3 tasks, and was right in 2")
    look(page, "evaluated")
    button(page, "Mark right").click()
    expect(page.locator("#verdict")).to_contain_text("and was right in 3")
    expect(page.locator("#unproven")).to_contain_text("A person decided")
    go_to(page, "Neurons")
    button(page, "Fix this weight").click()
    expect(page.locator("#changes")).to_contain_text("ann's weight is fixed at 4")
    look(page, "neurons")
    assert not look.faults, "\n".join(map(str, look.faults))
