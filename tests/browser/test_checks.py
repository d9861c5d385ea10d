"""From Ask, with a check, to a result that shows how each draft fared."""

from playwright.sync_api import expect

from tests.browser.steps import button, consensus, open_record
from tests.browser.tour import Tour

CHECK = "assert median([3, 1, 2]) == 2\nassert median([4, 1, 3, 2]) == 2.5\n"
HALF = "def median(xs):\n    return sorted(xs)[len(xs) // 2]"
WHOLE = (
    "def median(xs):\n    s = sorted(xs)\n    return (s[len(s) // 2] + s[(len(s) - 1) // 2]) / 2"
)


def draft(code):
    return {"text": f"Sort, and take the middle.\n\n```python\n{code}\n```"}


def test_a_check_is_attached_tried_and_decides_the_run(page, panel):
    look = Tour()
    panel.on("submit", draft(HALF))
    panel.on("submit", draft(HALF), draft(WHOLE), seats=["ann"])
    panel.on("submit", draft("from numpy import median"), seats=["bob"])
    panel.on("judge", {"verdict": "tie", "same": True})
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task", exact=True).fill("Write median(xs) in Python.")
    page.get_by_role("radio", name="panel").check()
    page.get_by_text("Check: run every solution").click()
    page.get_by_label("Check, in Python").fill("assert median(")
    expect(page.locator("#forecast")).to_contain_text("syntax error at line 1")
    file = {"name": "check.py", "mimeType": "text/plain", "buffer": CHECK.encode("utf-16")}
    page.get_by_label("Or read it from a file").set_input_files(file)
    expect(page.locator("#forecast")).to_contain_text("Run on each solution")
    page.reload()
    expect(page.get_by_label("Check, in Python")).to_have_value(CHECK)
    page.get_by_text("Try it on a sample").click()
    page.get_by_label("A sample").fill(HALF)
    button(page, "Run the check").click()
    expect(page.locator("#tried")).to_contain_text("AssertionError: assert 3 == 2.5")
    look(page, "ask-check")
    page.get_by_label("Hide it and its output").check()
    button(page, "Start the run").click()

    consensus(page).wait_for()
    expect(page.locator("#against")).to_contain_text("Two texts failed the check")
    expect(page.locator("#answer")).to_contain_text("Passed the check")
    open_record(page)
    rows = page.locator("#checks li")
    expect(rows.filter(has_text="by bob")).to_contain_text("No module named 'numpy'")
    failed = rows.filter(has_text="by cy")
    expect(failed).not_to_contain_text("2.5")
    failed.get_by_role("button", name="Run it again").click()
    expect(failed).to_contain_text("AssertionError: assert 3 == 2.5")
    look(page, "result-check")
    assert not look.faults, "\n".join(map(str, look.faults))
