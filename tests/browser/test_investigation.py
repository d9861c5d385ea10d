from playwright.sync_api import expect

from tests.browser.steps import button, open_record
from tests.browser.tour import Tour
from tests.judging.evidence import investigators
from tests.judging.evidence.incident import SCANNER, incident


def both(seat, request):
    """Finds the scanning too, after the policy change."""
    steps = request["context"]["steps"]
    halves = [
        path(seat, request | {"context": {"steps": part}})
        for path, part in ((investigators.by_search, steps[:2]), (investigators.by_sql, steps[2:]))
    ]
    unfinished = next((half for half in halves if "tool" in half), None)
    return unfinished or {"text": "Two causes.", "findings": [h["findings"][0] for h in halves]}


def test_from_an_upload_to_the_grid_to_a_cited_line_and_into_memory(page, panel):
    look, made = Tour(), incident(2)
    panel.on("submit", investigators.by_search, seats=["ann"])
    panel.on("submit", both, seats=["bob"])
    panel.on("relate", investigators.relate)
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill("What caused the spike in failed logins?")
    named = {"auth.log": made.log, "changes.csv": made.changes, "photo.png": bytes(range(256))}
    named["seats.csv"] = b"Team,Seats,Share\nQuay,40,62%\nYard,25,38%\nTotal,65,100%\n"
    page.locator("#attach").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in named.items()]
    )
    expect(page.locator("#attached")).to_contain_text("photo.png: It has no readable text")
    expect(page.locator("#attached")).to_contain_text(
        "401 rows: ticket, when (date), summary, team"
    )
    page.get_by_text("What was read").first.click()
    button(page, "Later").click()
    expect(page.locator("#attached")).to_contain_text("Page 2 of")
    seats = page.locator(".attached", has_text="seats.csv")
    seats.get_by_text("What was read").click()
    seats.get_by_role("button", name="Table seats").click()
    expect(seats.get_by_role("cell", name="Yard", exact=True)).to_be_visible()
    page.get_by_text("Convergence test").click()
    page.get_by_label("Independent runs").select_option("2")
    page.get_by_label("Each run is one neuron alone").check()
    page.get_by_label("I expect the runs to").select_option("differ")
    look(page, "ask-files")
    button(page, "Start the run").click()

    expect(page.locator("#how-far")).to_contain_text("Converged")
    expect(page.locator("#against")).to_contain_text("Surprise")
    expect(page.locator("#finding-2")).to_contain_text("Divergent: held by 1 of 2")
    look(page, "grid")
    page.locator("#finding-2").get_by_role("link", name="auth.log:").click()
    expect(page.locator("dialog [aria-current]")).to_contain_text(f"src={SCANNER}")
    look(page, "cited-line")
    page.get_by_label("Search this file").fill(SCANNER)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"Lines that match: {made.scanned}")
    button(page, "Close").click()
    button(page, "Approve for the team").click()
    test = page.url
    page.get_by_role("link", name="In the team's memory").click()
    expect(page.locator("main")).to_contain_text(investigators.POLICY)
    look(page, "memory")

    page.goto(test)
    open_record(page)
    page.get_by_role("link", name="Run 2: bob").click()
    look(page, "findings")
    expect(page.locator("main")).to_contain_text("Totals are left out of the table")
    page.locator("#trails a").click()
    expect(page.get_by_role("dialog")).to_contain_text("5. Read · auth.log")
    look(page, "trail")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_each_mark_says_what_was_shown(page, panel):
    look, find = Tour(), investigators.finding
    steps = [
        {"tool": "sql", "query": "SELECT * FROM changes"},
        {"tool": "search", "query": f"src={SCANNER}"},
        {"tool": "search", "query": "ransomware"},
    ]

    def submit(seat, request):
        if len(outputs := investigators.seen(request)) < len(steps):
            return steps[len(outputs)]
        rows, hits = (output.split("\n") for output in outputs[:2])
        findings = [
            find("Two changes came late.", {"query": "step 1", "result": rows[40:42]}),
            find("A host scanned.", {"query": "step 2", "result": hits[:2]}, certainty="confirmed"),
            find("It was ransomware.", {"query": "step 3"}, certainty="ruled_out"),
            find("Logins failed.", {"file": "auth.log", "quote": "failed"}, {"quote": hits[1]}),
            find("We did it.", {"query": "step 1", "result": "CHG-1 | us"}, certainty="confirmed"),
        ]
        return {"text": "A scan, after two changes.", "findings": findings}

    made = incident(0.2)
    panel.on("submit", submit)
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill("What caused the spike in failed logins?")
    named = {"auth.log": made.log, "changes.csv": made.changes}
    page.locator("#attach").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in named.items()]
    )
    expect(page.locator(".attached")).to_have_count(2)
    expect(page.locator("#attached")).to_contain_text("401 rows")
    button(page, "Start the run").click()

    answer = page.locator("#answer")
    expect(answer.get_by_role("columnheader", name="ticket")).to_be_visible(timeout=30_000)
    for state, count in ("shown", 3), ("unsure", 2), ("failed", 1):
        expect(answer.locator(f".citation.{state}")).to_have_count(count)
    expect(answer.get_by_text("Author is certain")).to_have_count(1)
    expect(page.locator("#against")).to_contain_text("1 of the 5 findings")
    look(page, "marks")
    assert not look.faults, "\n".join(map(str, look.faults))
