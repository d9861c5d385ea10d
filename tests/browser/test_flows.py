from playwright.sync_api import expect

from tests.browser.steps import ask, button, enter, heading, open_record
from tests.browser.tour import Tour
from tests.support.panel import SEATS
from tests.tournaments.kinds.flows.scenes import draft, flows_file, refuses_first_facts, ring_of


def test_a_stack_through_a_refusal_and_a_changed_answer(page, verdion, panel):
    look = Tour()
    verdion.apply(flows_file(panel))
    panel.on("review", refuses_first_facts)
    reviewing = panel.hold("review")
    ask(page, ring="stack")
    expect(page.locator("#step-1")).to_contain_text("ideas is reviewing it")
    writing = panel.hold("submit")
    reviewing.set()
    expect(page.locator("#graph")).to_contain_text("1 Refusal")
    expect(page.locator("#step-1")).to_contain_text("ann refuses: The figures are last year's.")
    expect(page.locator("#node-1")).to_contain_text("First drafts")
    look(page, "stack-live")
    writing.set()
    expect(page.locator("#answer")).to_contain_text("The verdict say 1")
    expect(page.locator("#step-1")).to_contain_text("The facts say 2")
    look(page, "stack")
    open_record(page)
    page.locator("#node-2 a").click()
    page.get_by_text("What it was handed").click()
    expect(page.locator("#received")).to_contain_text("The facts say 2")
    open_record(page)
    expect(page.locator("a.match").first).to_be_visible()
    look(page, "stack-step")
    page.goto("/admin/rings/stack/1/change/")
    look(page, "admin-stack")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_a_cluster_with_a_persons_plan_parallel_subtasks_and_a_dispute(
    page, browse, smtp, verdion, panel
):
    look, document = Tour(), flows_file(panel, returns=1)
    document["neurons"]["ada"] = {"kind": "human", "email": "ada@example.com"}
    document["rings"]["planners"]["seats"] = [*SEATS, {"neuron": "ada", "judges": False}]
    verdion.apply(document)
    panel.on("review", lambda _, r: {"accept": ring_of(r) != "analysts", "reason": "Recount."})
    ask(page, ring="cluster")
    ada = enter(browse(), smtp, "ada")
    ada.get_by_text("Subtask 3").click()
    for number, (task, topic, needs) in enumerate(
        [
            ("Count the stock", "figures", ""),
            ("Read the lease", "law", ""),
            ("Set a price", "markets", "1"),
        ],
        1,
    ):
        row = ada.get_by_role("group", name=f"Subtask {number}", exact=True)
        row.get_by_label("What to do").fill(task)
        row.get_by_label("Topic").select_option(topic)
        row.get_by_label("After subtasks").fill(needs)
    ada.get_by_label("Why divide it").fill("Two things can start at once.")
    look(ada, "desk-plan")
    writing = panel.hold("submit")
    button(ada, "Send my solution").click()
    for node, words in (1, "First drafts"), (2, "First drafts"), (3, "Waiting"):
        expect(page.locator(f"#node-{node}")).to_contain_text(words)
    writing.set()
    heading(page, "The case of analysts").wait_for()
    expect(page.locator("#node-2")).to_contain_text("Consensus")
    look(page, "dispute")
    page.get_by_label("Your reasons").fill("Close enough.")
    button(page, "Pass it on as it is").click()
    expect(page.locator("#against")).to_contain_text("the step “clerks”")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_the_graph_of_twelve_subtasks_fits_a_phone(page, verdion, panel):
    plan = [{"id": f"part{n}", "task": f"Read clause {n}", "topic": "law"} for n in range(12)]

    def drafts(seat, request):
        return draft(seat, request) | ({"plan": plan} if "planning" in request["context"] else {})

    verdion.apply(flows_file(panel))
    panel.on("submit", drafts)
    panel.hold("review")
    ask(page, ring="cluster")
    page.set_viewport_size({"width": 360, "height": 800})
    page.locator("#graph").scroll_into_view_if_needed()
    for number in range(1, 13):
        expect(page.locator(f"#node-{number}")).to_be_in_viewport(ratio=0.99)
