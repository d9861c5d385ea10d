import json
import re
from itertools import count

import pytest

from judging.uploads import store
from judging.worker.attempts import attempt
from rings.errors import BadInput
from rings.models import Team
from tests.judging.evidence.investigators import finding
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import first_shown
from tests.support.server import Reply
from tests.support.visitors import Caller, Person, member, ring_with
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.actions import memory, runs
from tournaments.actions.deletion import delete_run
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Attachment, Memory, Piece, Run
from tournaments.reports import records, verification
from tournaments.reports.convergence_text import split_rows
from tournaments.reports.report import markdown, report
from tournaments.reports.shape import Report
from tournaments.scheduler import queue


@pytest.fixture(autouse=True)
def _gate(panel):
    panel.on("relate", {"relation": "unrelated"})


def verified(run):
    return verification.verify(json.loads(json.dumps(records.export(run))))


def alone(ring, panel, *drafts, runs=None, expects="", **options):
    for seat, draft in zip(("ann", "bob", "cy", "dee"), drafts, strict=False):
        panel.on("submit", {"text": seat} | draft, seats=[seat])
    return play(ring, test=Plan(runs or str(len(drafts)), alone=True, expects=expects), **options)


def claims(*statements, certainty="high"):
    return {"findings": [finding(statement, certainty=certainty) for statement in statements]}


def test_nothing_from_one_run_reaches_its_siblings_requests(ring, panel):
    """Each run's neurons stamp all that they write, and search for, with a mark of that run."""
    current = [None]

    def mark():
        return f"MARK{current[0]}"

    def draft(seat, request):
        if not request["context"]["steps"]:
            return {"tool": "search", "query": mark()}
        return {"text": f"{seat} {mark()}", **claims(mark())}

    def judge(seat, request):
        better = "a" if request["a"]["text"] > request["b"]["text"] else "b"
        return {"verdict": better, "explanation": mark(), "insight": mark()}

    panel.on("submit", draft)
    panel.on("judge", judge)
    run = start(ring, files=[store(ring.team, None, "a.log", b"x\n" * 9000)], test=Plan("3"))
    sent = {}
    while lanes := list(queue.openings()):
        assignment = queue.claim(lanes[-1])
        current[0] = assignment.run.key[-1] if assignment.run.kind == "tournament" else "gate"
        attempt(assignment)
        sent.setdefault(current[0], []).append(panel.asked()[-1])
        if assignment.work == "submit" and assignment.run.key == "run/1":
            ring.team.memory_set.create(
                statement="MARK1", certainty="high", provenance={"title": ""}
            )
    for number in "123":
        assert set(re.findall(r"MARK\w+", str(sent[number]))) == {f"MARK{number}"}
    assert len({request["id"] for request in panel.asked()}) == len(panel.asked())
    assert len({child.seed for child in run.children.all()}) == 4
    assert set(re.findall(r"MARK\w+", str(sent["gate"]))) == {"MARK1", "MARK2", "MARK3"}


def test_code_settles_equal_and_different_numbers_and_a_third_run_breaks_the_tie(ring, panel):
    number = {"task": {"answer_form": "number"}, "runs": "adaptive", "expects": "agree"}
    reported = report(alone(ring, panel, {"answer": "1,200"}, {"answer": "1200.0"}, **number))
    assert (reported["verdict"], reported["calls"], reported["surprise"], reported["result"]) == (
        "converged",
        2,
        False,
        None,
    )
    reported = report(
        alone(ring, panel, {"answer": "1"}, {"answer": "2"}, {"answer": "2"}, **number)
    )
    assert (reported["verdict"], reported["calls"], reported["surprise"]) == ("majority", 3, True)
    assert "expected to agree" in reported["summary"]
    assert (
        report(alone(ring, panel, {}, {}, {"answer": "3"}, **number | {"runs": "2"}))["calls"] > 2
    )


def test_a_relation_needs_both_orders_and_a_third_of_the_panel(ring, panel):
    panel.on("relate", {"relation": "same"})
    reported = report(alone(ring, panel, claims("Disk full"), claims("No space")))
    assert (reported["verdict"], len(panel.asked("relate"))) == ("converged", 6)
    panel.on(
        "relate", lambda _, r: {"relation": "same" if r["a"]["statement"] < "E" else "unrelated"}
    )
    assert alone(ring, panel, claims("Disk full"), claims("No space")).result == "inconclusive"
    panel.on("relate", Reply("", 501))
    assert "could not say" in report(alone(ring, panel, claims("A"), claims("B")))["summary"]


def test_a_finding_converges_only_if_every_run_holds_it_firmly_and_none_contradicts_it(ring, panel):
    def found(faint, denied):
        firm = claims("Main", "Opposed")["findings"]
        return {
            "findings": [
                *firm,
                finding("Faint", certainty=faint),
                finding("denied.", certainty=denied),
            ]
        }

    def relate(seat, request):
        pair = {request[side]["statement"] for side in "ab"}
        return {"relation": "contradicts" if pair == {"Opposed", "Faint"} else "unrelated"}

    panel.on("relate", relate)
    reported = report(run := alone(ring, panel, found("high", "high"), found("low", "ruled_out")))
    assert [row["statement"] for row in reported["convergent"]] == ["Main"]
    rows = {row["statement"]: (row["held_by"], row["contradicts"]) for row in reported["divergent"]}
    assert rows == {"Opposed": (2, [3]), "Faint": (1, [2]), "denied.": (1, [4])}
    record = json.loads(json.dumps(records.export(run)))
    record["report"]["divergent"][0]["contradicts"] = []
    with pytest.raises(verification.Mismatch):
        verification.verify(record)


def test_pairs_sent_to_neurons_are_bounded_and_the_rest_are_owned_up_to(ring, panel):
    numbers = count()
    drafts = [claims(*(f"Claim {next(numbers)}" for _ in range(8))) for _ in range(2)]
    reported = report(alone(ring, panel, *drafts))
    assert (reported["pairs_related"], reported["pairs_left_out"]) == (41, 23)


def test_a_test_over_a_ring_a_stack_and_a_cluster(db, panel, owner, client):
    stack = make_flow("stack", flows_file(panel))
    others = [stack.team.called(name) for name in ("cluster", "facts")]
    reported = report(run := play(stack, test=Plan(others=others)))
    assert [each["ring"] for each in reported["runs"]] == ["stack", "cluster", "facts"]
    assert (reported["verdict"], verified(run)) == ("majority", "majority")
    assert reported["limits"] == ["Every run has the same programs in it: ann, bob, cy, dee."]
    for each in Run.objects.all():
        assert client.get(f"/runs/{each}/").status_code == 200


def test_a_finished_run_can_be_checked_with_its_files(ring, panel, owner, client):
    first = play(ring, files=[store(ring.team, None, "a.md", b"Small")])
    assert "About" in client.post("/ask/forecast/", {"checks": first.code, "runs": "2"}).text
    client.post(f"/runs/{first}/check/", {"runs": "adaptive"})
    reported = report(test := drain(first.follow_ups.get()))
    assert (reported["verdict"], reported["runs"][0]["run"], len(reported["runs"])) == (
        "converged",
        first.code,
        2,
    )
    assert panel.asked("submit")[-1]["context"]["files"][0]["text"] == "Small"
    assert list(records.export(test)["children"]) == ["run/1", "run/2"]
    assert verified(test) == "converged"
    delete_run(first)
    assert (verified(test), Attachment.objects.count()) == ("converged", 1)
    assert "since been deleted" in client.get(f"/runs/{test}/").text
    delete_run(test)
    assert not Piece.objects.exists()
    panel.on("judge", first_shown)
    with pytest.raises(BadInput, match="Only the Consensus"):
        runs.recheck(play(ring), Plan())


def test_memory_is_approved_opted_into_flagged_and_removed_through_the_api(ring, panel):
    api = Caller(ida := member("ida"))
    upload = api.client.post(
        "/api/v1/files?name=a.csv", b"n\n1\n", "application/octet-stream"
    ).json()
    assert upload["tables"][0]["rows"] == 1

    def ask(*drafts, **more):
        for seat, draft in zip(("ann", "bob"), drafts, strict=True):
            panel.on("submit", {"text": seat} | draft, seats=[seat])
        panel.server.requests.clear()
        given = {"ring": "panel", "task": "Why?", "runs": 2, "alone": True, "files": [upload["id"]]}
        code = api.post("/runs", given | more).json()["run"]
        drain(Run.objects.get(code=code))
        return api.get(f"/runs/{code}").json()

    reported = ask(claims("The disk filled", "Odd"), claims("The disk filled"))
    assert not Memory.objects.exists()
    assert api.post("/memory", {"run": reported["run"], "finding": 2}).status_code == 422
    for _ in range(2):
        entry = api.post("/memory", {"run": reported["run"], "finding": 1}).json()
    assert (entry["approved_by"], entry["provenance"]["run"]) == ("Ida", reported["run"])
    later = ask(claims("the disk filled."), claims("the disk filled."))
    assert api.post("/memory", {"run": later["run"], "finding": 1}).json() == entry
    assert "each of 2 runs (ann, bob) on" in ida.get(f"/teams/{ring.team_id}/memory/").text
    assert [len(api.get(f"/memory?q={q}").json()["entries"]) for q in ("DISK", "cpu")] == [1, 0]

    ask(claims("Other"), claims("Other"))
    assert "disk" not in str(panel.asked("submit"))
    panel.on("relate", {"relation": "contradicts"})
    reported = ask(claims("The disk was empty"), claims("The disk was empty"), use_memory=True)
    assert panel.asked("submit")[0]["context"]["memory"][0]["statement"] == "The disk filled"
    assert reported["memory_contradicted"] == [entry["id"]]
    assert "The disk was empty" in ida.get(f"/teams/{ring.team_id}/memory/").text
    assert memory.recall(ring.team, "disk") == []
    assert api.client.delete(f"/api/v1/memory/{entry['id']}").status_code == 204
    assert not Memory.objects.exists()


def test_another_teams_file_cannot_be_attached(ring):
    theirs = store(Team.objects.create(name="other"), None, "a.md", b"Private")
    answer = Caller(member("ida")).post(
        "/runs", {"ring": "panel", "task": "?", "files": [theirs.code]}
    )
    assert (answer.status_code, Run.objects.count()) == (422, 0)


def test_people_reach_the_files_cite_them_and_sit_at_the_gate(db, panel):
    ring = ring_with(panel, {name: {} for name in ("ada", "ben", "cat")}, programs=False)
    run = play(
        ring, files=[store(ring.team, None, "a.log", b"one\ntwo\n")], test=Plan("2", alone=True)
    )
    ada, ben = (
        Person(run.children.get(key=f"run/{n}"), name) for n, name in ((1, "ada"), (2, "ben"))
    )
    assert "Lines that match: 1" in ada.client.get(f"/runs/{ada.run}/file/?name=a.log&q=TWO").text
    assert ada.client.get(f"/runs/{run}/file/?name=a.log&download").getvalue() == b"one\ntwo\n"
    typed = {"text": "It is two", "statement1": "Two", "certainty1": "high", "file1": "a.log"}
    assert "“three” is not in a.log" in ada.send(**typed, quote1="three")
    ada.send(**typed, quote1="two")
    assert ben.client.get(f"/runs/{ada.run}/").status_code == 403
    assert "Two" not in ben.client.get(f"/runs/{run}/").text
    ben.send(text="The second")
    for name in "ada", "ben", "cat":
        Person(run.children.get(kind="gate"), name).send(relation="same")
    assert report(drain(run))["convergent"][0]["citations"][0]["line"] == 2


def test_a_verdict_is_not_misled_by_what_runs_share_or_by_a_chain(ring, panel):
    def case(held, other, certainty):
        return {"findings": [finding(held), finding(other, certainty=certainty)]}

    denying = case("Disk", "CPU", "ruled_out"), case("CPU", "Disk", "ruled_out")
    assert alone(ring, panel, *denying).result == "contradictory"
    sharing = (case(cause, "It rose at ten", "confirmed") for cause in ("Disk", "CPU"))
    assert alone(ring, panel, *sharing).result == "complementary"
    panel.on(
        "relate",
        lambda _, r: {"relation": "same" if "Both" in str([r["a"], r["b"]]) else "unrelated"},
    )
    reported = report(alone(ring, panel, claims("Disk"), claims("Both"), claims("CPU")))
    assert (reported["verdict"], reported["convergent"]) == ("majority", [])


def test_memory_takes_no_made_up_finding_and_a_removed_entry_is_not_handed_on(ring, panel):
    made_up = {"findings": [finding("Plans fail", {"file": "a.log", "quote": "No"})]}
    unsound = alone(ring, panel, made_up, made_up)
    assert "Beware: evidence for 1 of them failed" in report(unsound)["summary"]
    with pytest.raises(BadInput, match="Only a convergent"):
        memory.approve(unsound, None, 1)
    entry = memory.approve(alone(ring, panel, claims("Yes"), claims("Yes")), None, 1)
    alone(ring, panel, claims("No"), claims("No"))
    assert "about “Which plan?”) Yes" in str(panel.asked("relate"))
    assert memory.for_gate(ring.team, "Is the moon cheese?") == []
    panel.mend()
    run = play(ring, use_memory=True)
    memory.remove(ring.team, entry.pk)
    assert ("memory" in run.task.context, runs.recheck(run, Plan()).task.context) == (True, {})


def test_findings_that_five_runs_share_are_each_shown_once(ring, panel):
    subjects = ["disk space", "network cable", "expired licence", "power supply", "clock drift"]

    def draft(seat, request):
        wording = f"x{claimed.run_id}"
        return {"text": "One text", **claims(*(f"{each} {wording}" for each in subjects))}

    def relate(seat, request):
        alike = request["a"]["statement"][:5] == request["b"]["statement"][:5]
        return {"relation": "same" if alike else "unrelated"}

    panel.on("submit", draft)
    panel.on("relate", relate)
    run = start(ring, test=Plan("5"))
    while claimed := next(filter(None, map(queue.claim, queue.openings())), None):
        attempt(claimed)
    reported = report(drain(run))
    assert ([row["held_by"] for row in reported["convergent"]], reported["divergent"]) == (
        [5] * 5,
        [],
    )


def test_what_was_not_compared_is_not_called_not_found(ring, panel, owner, client):
    numbers = count()
    drafts = [claims(*(f"Claim {next(numbers)}" for _ in range(8))) for _ in range(2)]
    assert "Not compared" in client.get(f"/runs/{alone(ring, panel, *drafts)}/").text
    assert "Not compared" not in client.get(f"/runs/{alone(ring, panel, *[claims('A')] * 2)}/").text


def test_what_every_run_rules_out_is_not_divergent(ring, panel, owner, client):
    run = alone(ring, panel, *[claims("The disk", certainty="ruled_out")] * 2)
    page = client.get(f"/runs/{run}/").text
    assert "Ruled out by 2 of 2" in page and "Divergent:" not in page


def test_a_test_shows_its_runs_objections(db, panel, owner, client):
    panel.on("audit", {"objections": ["The lease says otherwise."]})
    run = play(make_ring(panel.ring_file(auditor="ann")), test=Plan("2"))
    for shown in client.get(f"/runs/{run}/").text, markdown(run):
        assert "The auditor of run 2 objects:" in shown and "The lease says otherwise." in shown


def test_a_flawed_finding_neither_enters_nor_flags_memory(ring, panel, owner, client):
    def made_up(statement):
        return {"findings": [finding(statement, {"file": "a.log", "quote": "No"})]}

    panel.on("relate", {"relation": "same"})
    run = alone(ring, panel, made_up("Plans fail"), claims("Plans go wrong"))
    with pytest.raises(BadInput):
        memory.approve(run, None, 1)
    memory.approve(alone(ring, panel, *[claims("Plans go wrong")] * 2), None, 1)
    panel.on("relate", {"relation": "contradicts"})
    run = alone(ring, panel, *[made_up("Plans work")] * 2)
    assert not report(run)["memory_contradicted"]
    refused = client.post(f"/runs/{run}/approve/", {"finding": 1})
    assert refused.url == run.get_absolute_url()


def test_what_earlier_rules_called_convergent_on_false_evidence_is_not_shown_so(ring, panel):
    stored = report(alone(ring, panel, *[claims("The disk")] * 2))
    stored["convergent"][0]["runs"][1]["flawed"] = True
    convergent, (row,) = split_rows(Report.model_validate(stored))
    assert (convergent, row.held_by, row.convergent) == ([], 1, False)


def test_an_answer_without_findings_is_shown_with_no_certainty(ring, panel, owner, client):
    run = alone(ring, panel, {"answer": "Oak"}, claims("Elm is cheap", certainty="medium"))
    written, page = markdown(run), client.get(f"/runs/{run}/").text
    assert "run 1, no certainty given" in written and "run 2, author's certainty: medium" in written
    assert page.count("No certainty given") == page.count("certainty: medium") == 1
