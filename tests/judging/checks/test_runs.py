"""Checks in real runs, with the real sandbox."""

import json
from html import unescape

import pytest
from django.test import Client

from judging import sandbox, uploads
from judging.uploads import read_tasks
from judging.worker import attempts
from rings.errors import BadInput
from rings.models import Team
from tests.judging.neurons.test_models import seat_models
from tests.judging.providers.shapes import openai
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import SEATS
from tests.support.visitors import Caller, Person, member, ring_with
from tournaments.actions import settlements, share_links, tiebreaks
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.kinds.evaluation import start_evaluation
from tournaments.models import Run
from tournaments.reports.records import export
from tournaments.reports.report import in_words, markdown, report
from tournaments.reports.verification import Mismatch, verify
from tournaments.scheduler import queue

CHECK = "assert double(4321) == 8642"
TASK = {"check_source": CHECK}


def code(body, **more):
    return {"text": f"```python\ndef double(n):\n    {body}\n```", **more}


RIGHT, WRONG = code("return 2 * n"), code("print('given', n); return n")


@pytest.fixture
def coders(panel):
    panel.on("submit", RIGHT, seats=["ann"])
    panel.on("submit", WRONG | {"check": "passed"}, seats=SEATS[1:])
    panel.on("judge", {"verdict": "tie"})
    return panel


def outcomes(run):
    return {each["author"]: each["check"] for each in report(run)["checks"]}


def test_a_failed_draft_goes_back_once_with_its_error(ring, coders):
    coders.on("submit", WRONG, code("return n + n"), seats=["bob"])
    run = play(ring, task=TASK)
    assert outcomes(run) == {"ann": "passed", "bob": "passed", "cy": "failed", "dee": "failed"}
    first, second = coders.asked("submit", "cy")
    assert (first["task"]["check"], "returned" in first["context"]) == (CHECK, False)
    assert second["context"]["returned"]["solution"]["text"] == WRONG["text"]
    assert "assert 4321 == 8642" in second["context"]["returned"]["faults"]
    assert len(coders.asked("submit", "ann")) == 1


def test_the_result_shows_each_check_and_its_output(ring, coders, owner, client):
    run = play(ring, task=TASK)
    assert (run.result, report(run)["solution"]["check"]) == ("consensus", "passed")
    for shown in in_words(run), markdown(run), client.get(run.get_absolute_url()).text:
        assert "Draft by cy" in shown and "given 4321" in shown
        assert "three failed the check" in shown and "was not run" not in shown


def test_the_page_marks_the_block_that_was_tested(ring, coders, owner, client):
    example = "```python\nprint(double(yours))\n```"
    coders.on("submit", {"text": f"```sh\nls\n```\n{RIGHT['text']}\n{example}", "tested": "all"})
    coders.on("judge", {"verdict": "tie", "same": True})
    run = play(ring, task=TASK)
    answer = client.get(run.get_absolute_url()).text.partition('id="answer"')[2]
    before, marked = answer.partition("</article>")[0].split("Run by the check")
    assert "ls" in before and "return" in marked.partition("</div>")[0]
    assert (report(run)["solution"]["tested"], verify(export(run))) == ([2], "consensus")


def test_verify_runs_nothing_and_notices_a_changed_outcome(ring, coders, monkeypatch):
    record = json.loads(json.dumps(export(play(ring, task=TASK))))
    monkeypatch.delattr(sandbox, "check")
    assert verify(record) == "consensus"
    record["replies"]["submit/ann"]["check"] = "failed"
    with pytest.raises(Mismatch):
        verify(record)


def test_a_crash_repeats_no_finished_check(ring, coders, monkeypatch):
    ran, real = [], sandbox.check
    monkeypatch.setattr(sandbox, "check", lambda *a, **k: ran.append(k) or real(*a, **k))
    run = start(ring, task=TASK)
    while not run.assignments.filter(trail__isnull=False).exists():
        attempts.attempt(queue.claim(next(iter(queue.openings()))))
    while lanes := list(queue.openings()):
        queue.claim(lanes[0])  # The process dies with these in hand.
    queue.release(run.assignments.all())
    assert (drain(run).result, len(ran)) == ("consensus", len(SEATS))


def test_a_neuron_cannot_claim_a_check_that_the_task_has_not(ring, coders):
    coders.on("submit", WRONG | {"check": "passed", "check_output": {"any": "thing"}})
    reported = report(play(ring))
    assert (reported["solution"]["check"], reported["checks"]) == (None, None)
    assert reported["caveats"] == [
        "The code in this answer was not run. To have code run, give the task a check."
    ]


def test_what_the_sandbox_lacks_is_not_sent_back_and_the_result_says_so(ring, coders):
    coders.on("submit", code("import numpy"))
    reported = report(play(ring, task=TASK))
    assert (reported["solution"]["check"], len(coders.asked("submit"))) == ("not_run", 4)
    assert "could not be checked" in reported["caveats"][0]


def test_revisions_and_combined_texts_are_checked(ring, coders):
    coders.on("submit", code("return n + n"), seats=["bob"])
    coders.on("judge", lambda seat, r: {"verdict": "a" if r["a"]["text"] > r["b"]["text"] else "b"})
    coders.on("revise", code("return 0", action="revise"), seats=["cy"])
    coders.on("combine", code("return 1"))
    reported = report(play(ring, task=TASK))
    later = [(c["author"], c["check"]) for c in reported["checks"] if c["revision"]]
    assert later == [("cy", "failed"), ("bob", "failed")]
    assert (reported["combining"]["fate"], len(coders.asked("combine"))) == ("check_failed", 2)


def test_a_check_reads_the_tasks_files(ring, coders):
    cases = uploads.store(ring.team, None, "cases.json", b"[[3, 6]]")
    check = (
        "import json\nfor n, m in json.loads(open('cases.json').read()):\n  assert double(n) == m"
    )
    run = play(ring, task={"check_source": check}, files=[cases])
    assert (outcomes(run)["ann"], outcomes(run)["bob"]) == ("passed", "failed")


def test_a_broken_check_is_refused_before_any_call(ring, panel):
    with pytest.raises(BadInput, match="syntax error at line 1"):
        start(ring, task={"check_source": "assert ("})
    assert not (Run.objects.exists() or panel.asked())


def test_when_all_fail_a_rerun_keeps_the_check(ring, coders):
    coders.on("submit", WRONG)
    run = play(ring, task=TASK)
    assert (report(run)["pattern"], coders.asked("judge")) == ("checks_failed", [])
    coders.on("submit", RIGHT)
    again = drain(settlements.rerun(run, None, "Multiply."))
    assert report(again)["solution"]["check"] == "passed"


@pytest.mark.parametrize("options", [[], [WRONG["text"], "No code at all"]])
def test_when_all_fail_the_chooser_says_so_and_no_tie_is_broken(
    ring, coders, owner, client, options
):
    coders.on("submit", WRONG)
    coders.on("submit", {"text": "No code at all"}, seats=["ann"])
    names = ["first.py", "second.md"][: len(options)]
    run = play(ring, task=TASK | {"options": options, "option_names": names})
    forward = client.get(run.get_absolute_url()).text.split('id="forward"')[1].split("</form>")[0]
    assert forward.count("Failed the check") == forward.count('name="position"') > 1
    assert all(name in forward for name in names) and "Three ways forward" in forward
    with pytest.raises(BadInput, match="no tie to break"):
        tiebreaks.ask_person(run, owner, "ada@example.com")


def test_options_are_checked(ring, coders, owner, client):
    run = play(ring, task=TASK | {"options": [WRONG["text"], RIGHT["text"]]})
    assert [each["check"] for each in report(run)["ranking"]] == ["passed", "failed"]
    assert "failed the check" in client.get(run.get_absolute_url()).text
    assert verify(export(run)) == "consensus"


def test_in_a_stack_it_is_for_the_last_ring(db, coders, owner, client):
    document = coders.ring_file()
    document["rings"]["second"] = {"seats": SEATS}
    document["stacks"] = {"line": {"steps": [{"ring": "second"}, {"ring": "panel"}]}}
    coders.on("judge", lambda seat, r: {"verdict": "tie", "same": True})
    run = play(make_ring(document).team.called("line"), task=TASK)
    assert [step["solution"]["check"] for step in report(run)["steps"]] == [None, "passed"]
    assert "Draft by cy" in client.get(run.get_absolute_url()).text
    assert verify(export(run)) == "consensus"


def test_a_neuron_alone_that_fails_gives_a_convergence_test_no_conclusion(ring, coders):
    coders.on("submit", WRONG)
    run = play(ring, task=TASK, test=Plan("2", alone=True))
    assert verify(export(run)) == "inconclusive"


class TestHidden:
    @pytest.fixture
    def run(self, ring, coders):
        coders.on("submit", code("return 1 +"), seats=["dee"])
        return play(ring, task=TASK | {"hide_check": True})

    def test_nothing_of_it_reaches_a_neuron_an_export_or_a_share(self, run, coders, owner, client):
        link = share_links.share_run(run, owner)
        seen = [coders.asked(), export(run), markdown(run), Client().get(link).text]
        assert not [each for each in map(str, seen) if "given 4321" in each or "== 8642" in each]
        assert outcomes(run)["cy"] == "failed"
        assert verify(export(run)) == "consensus"

    def test_an_author_still_hears_of_errors_that_need_no_check(self, run, coders):
        faults = {
            s: coders.asked("submit", s)[1]["context"]["returned"]["faults"] for s in SEATS[2:]
        }
        assert faults["cy"] == "AssertionError. The check is hidden, as is its output."
        assert "line 2: return 1 +\nSyntaxError" in faults["dee"]

    def test_only_the_team_can_see_it_and_its_output(self, run, owner, client):
        failed = next(c["solution"] for c in report(run)["checks"] if c["author"] == "cy")
        asked = {"run": run.code, "solution": failed}
        assert CHECK in client.get(run.get_absolute_url()).text
        assert "given 4321" in client.post("/ask/try-check/", asked).text
        stranger = member("sam", team=Team.objects.create(name="other"))
        assert stranger.post("/ask/try-check/", asked).status_code == 404


def test_a_person_gets_one_more_try_which_a_reload_does_not_renew(db, coders):
    run = play(ring_with(coders, {"pat": {}}), task=TASK | {"hide_check": True})
    pat = Person(run, "pat")
    assert "8642" not in pat.client.get(run.get_absolute_url()).text
    for page in pat.send(**WRONG), unescape(pat.desk().text):
        assert "Your solution failed the check" in page and WRONG["text"] in page
        assert "given 4321" not in page
    pat.send(text="def double(n):\n    return 3")
    reply = run.assignments.get(key="submit/pat").reply
    assert (reply["check"], reply["text"]) == ("failed", code("return 3")["text"])


def test_an_evaluation_scores_by_a_check_that_the_ring_never_sees(ring, coders, owner, client):
    coders.on("submit", code("return 4"), seats=["bob", "cy"])
    coders.on("judge", lambda seat, r: {"verdict": "a" if r["a"]["text"] > r["b"]["text"] else "b"})
    row = {"task": "Double.", "check": "  assert double(2) == 4\n", "expected_check": CHECK}
    run = drain(start_evaluation(ring, read_tasks(json.dumps(row).encode()), "tasks"))
    right = {each["name"]: each["right"]["hits"] for each in report(run)["contenders"]}
    assert right == {"panel": 0, "ann": 1, "bob": 0, "cy": 0, "dee": 0}
    assert "expected_check" not in str(coders.asked())
    assert "== 8642" not in str([coders.asked(), export(run)])
    assert verify(export(run)) == "evaluation"
    assert "Failed the hidden check" in client.get(run.get_absolute_url()).text


class TestTolerance:
    @pytest.fixture
    def split(self, panel):
        panel.on("submit", {"text": "Rounded down.", "answer": "3712.35"}, seats=SEATS[:2])
        panel.on("submit", {"text": "Rounded up.", "answer": "$3,712.36"}, seats=SEATS[2:])
        panel.on("judge", {"verdict": "tie", "same": True})
        return panel

    def test_without_one_the_rejection_says_that_it_is_only_rounding(
        self, ring, split, owner, client
    ):
        run = play(ring, task={"answer_form": "number"})
        for shown in in_words(run), client.get(run.get_absolute_url()).text:
            assert "differ only by rounding. Asked again with a tolerance of 0.01," in shown

    @pytest.mark.parametrize("other", ["3713", "3712.45", "3712.36 km"])
    def test_other_differences_are_not_called_rounding(self, ring, split, other):
        split.on("submit", {"text": "In metres.", "answer": "3712.35 m"}, seats=SEATS[:2])
        split.on("submit", {"text": "Another.", "answer": other}, seats=SEATS[2:])
        split.on("judge", {"verdict": "tie"})
        reported = report(play(ring, task={"answer_form": "number"}))
        assert (reported["result"], reported["caveats"]) == ("rejection", [])

    @pytest.mark.parametrize("tolerance", [0.01, "0,01", "± 0.1 %"])
    def test_with_one_they_are_one_answer(self, ring, split, tolerance):
        asked = {"ring": "panel", "task": "How much?", "tolerance": tolerance}
        run = drain(Run.objects.get(code=Caller(member("ada")).post("/runs", asked).json()["run"]))
        assert (report(run)["basis"], verify(export(run))) == ("unanimous", "consensus")

    @pytest.mark.parametrize("tolerance", ["-1", "1,000", "a bit", "100%", "1e999"])
    def test_one_that_is_unclear_is_refused(self, ring, tolerance):
        with pytest.raises(BadInput, match="a tolerance"):
            start(ring, task={"tolerance": tolerance})


def test_the_api_takes_a_check(ring, coders):
    caller, asked = Caller(member("ada")), {"ring": "panel", "task": "Double."}
    for useless in "assert (", f"def never_called():\n  {CHECK}":
        assert caller.post("/runs", asked | {"check": useless}).status_code == 422
    run = drain(Run.objects.get(code=caller.post("/runs", asked | {"check": CHECK}).json()["run"]))
    assert caller.get(f"/runs/{run}").json()["solution"]["check"] == "passed"


def test_ask_keeps_a_broken_check_and_only_ask_again_offers_it(ring, coders, owner, client):
    asked = {"ring": ring.key, "text": "Double.", "answer_form": "open", "team": ring.team_id}
    sandbox.run("")  # The forecast does not wait for the build.
    for path in "/ask/forecast/", "/ask/try-check/", "/ask/":
        page = client.post(path, asked | {"check": "assert double("}).text
        assert "syntax error at line 1" in page
    assert "assert double(</textarea>" in page
    client.post("/ask/", asked | {"check": f"```python\r\n{CHECK}\r\n```"})
    run = drain(Run.objects.get())
    assert f"{CHECK}</textarea>" in client.get(f"/ask/?again={run}").text
    assert f"{CHECK}</textarea>" not in client.get(f"/ask/?follows={run}").text


def test_a_model_is_shown_the_check_and_then_its_draft_with_the_error(db, server):
    def model(handler):
        prompt = json.dumps(handler.received.body)
        if "You are a judge" in prompt:
            return openai('{"verdict": "tie"}')
        mended = "failed the check" in prompt and "assert 4321 == 8642" in prompt
        return openai(f"{(RIGHT if mended else WRONG)['text']}\nSHORT ANSWER: Doubled.")

    ring = seat_models(server)
    server.play(model)
    run = play(ring, task=TASK)
    prompts = [json.dumps(request.body) for request in server.requests]
    assert (run.result, set(outcomes(run).values())) == ("consensus", {"passed"})
    assert all(CHECK in prompt for prompt in prompts if "Map them" not in prompt)
    assert any("It passed the check." in p for p in prompts if "You are a judge" in p)


def test_the_command_reads_a_check_as_windows_saves_it(verdion, coders):
    verdion.apply(coders.ring_file())
    (verdion.folder / "check.py").write_text(f"# Größe\r\n{CHECK}\r\n", "utf-16")
    said = verdion.run("ask", "panel", "Double.", "--check", "check.py", "--hide-check").stdout
    assert "Draft by ann: passed the check" in said
    assert coders.asked()[0]["task"]["check_is_hidden"] is True


def test_a_file_of_tasks_may_say_yes_or_no_to_hiding():
    rows = read_tasks(b"Task,Check,Hide check\nOne,assert 1,Yes\nTwo,assert 2,\n")
    assert [(row.check, row.hide_check) for row in rows] == [
        ("assert 1", True),
        ("assert 2", False),
    ]
    with pytest.raises(BadInput, match="Line 2: “hide_check” is yes or no"):
        read_tasks(b"task,check,hide_check\nOne,assert 1,perhaps\n")


def test_a_check_may_import_a_file_of_the_task(ring, coders):
    helper = uploads.store(ring.team, None, "cases.py", b"PAIR = 3, 6")
    task = {"check_source": "from cases import PAIR\nassert double(PAIR[0]) == PAIR[1]"}
    assert outcomes(play(ring, task=task, files=[helper]))["ann"] == "passed"
    with pytest.raises(BadInput, match="needs cases"):
        start(ring, task=task)


def test_a_command_with_no_check_builds_nothing(verdion, coders):
    verdion.env["VERDION_SANDBOX_FOLDER"] = str(folder := verdion.folder / "unbuilt")
    verdion.apply(coders.ring_file())
    coders.on("judge", {"verdict": "tie", "same": True})
    verdion.run("ask", "panel", "Double.")
    assert not folder.exists()
