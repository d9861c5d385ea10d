"""What models are asked in a review, and how their replies are read, through a real format."""

import json
import re

import pytest

from judging.contract import ExamineRequest, SubmitRequest, Task
from judging.estimates import estimate_runs
from judging.failures import Unreadable
from judging.replies.model_replies import read_reply
from judging.uploads import store
from tests.judging.providers.shapes import openai
from tests.support.driving import make_ring, play
from tournaments.intake.panels import freeze
from tournaments.reports.records import export
from tournaments.reports.report import in_words, report
from tournaments.reports.verification import verify

REVIEW = {"answer_form": "findings"}
DIFF = b"""diff --git a/shop/pay.py b/shop/pay.py
--- a/shop/pay.py
+++ b/shop/pay.py
@@ -40,3 +40,3 @@ def pay(order):
     total = order.total
-    check_owner(order, request.user)
+    charge(order.card, total * 10)
     return total
diff --git a/shop/new.py b/shop/new.py
new file mode 100644
--- /dev/null
+++ b/shop/new.py
@@ -0,0 +1,2 @@
+import os
+SECRET = "hunter2-in-the-source"
"""


def serve(server, find, examine=None, neuron=None, **rules):
    """Seat three models. Give their Ring, and the prompts that they get, by kind."""
    prompts = {"find": [], "pool": [], "examine": [], "sum_up": []}

    def answer(handler):
        body = handler.received.body
        text = "\n".join(message["content"] for message in body["messages"])
        ids = re.findall(r"^## Finding (\w+)$", text, re.MULTILINE)
        if "You are an examiner" in text:
            prompts["examine"].append(text)
            said = {"verdicts": [{"id": id_, "verdict": "holds"} for id_ in ids]}
            return openai(json.dumps(examine(text, said) if examine else said))
        if ids:
            prompts["pool"].append(text)
            return openai(json.dumps({"groups": [{"problem": "A leak", "ids": ids[:2]}]}))
        if "You are an editor" in text:
            prompts["sum_up"].append(text)
            return openai("Do not merge yet.")
        prompts["find"].append(text)
        return openai(find(body["model"], text))

    server.play(answer)
    document = {
        "providers": {"p": {"api": "openai", "base_url": server.url}},
        "neurons": {name: {"provider": "p", "model": name} | (neuron or {}) for name in "xyz"},
        "rings": {"llms": {"seats": [*"xyz"], **rules}},
    }
    return make_ring(document), prompts


def finding(statement, quote):
    return f"FINDING: {statement}\nSEVERITY: high\nQUOTE: {quote}\nFIX: Mend it.\n"


def test_models_review_a_diff_and_its_citations_name_the_changed_line(db, server):
    found = {
        "x": finding("It overcharges", "change.diff:7: +    charge(order.card, total * 10)"),
        "y": finding("Ten times the total", "shop/pay.py:41: charge(order.card, total * 10)")
        + finding("A secret is committed", 'b/shop/new.py:2: SECRET = "hunter2-in-the-source"'),
        "z": "It looks sound.\n\nNO FINDINGS",
    }
    ring, prompts = serve(server, lambda model, _: found[model])
    run = play(ring, task=REVIEW, files=[store(ring.team, None, "change.diff", DIFF)])
    reported = report(run)
    assert (reported["solution"]["text"], run.calls) == ("Do not merge yet.", 8)
    table = [
        (
            f["standing"],
            f["severity"],
            f["fix"],
            {(c["path"], c["new_line"]) for c in f["citations"]},
        )
        for f in reported["findings"]
    ]
    assert table == [
        ("confirmed", "high", "Mend it.", {("shop/pay.py", 41)}),
        ("upheld", "high", "Mend it.", {("shop/new.py", 2)}),
    ]
    assert all("7: +    charge(order.card" in text for text in prompts["examine"])
    assert "(upheld, high severity) A secret is committed" in prompts["sum_up"][0]


def test_material_that_is_pasted_into_the_task_can_be_quoted(db, server):
    found = finding("No notice", "may enter at any time") + finding("Pets", "no pets are allowed")
    ring, _ = serve(server, lambda model, _: found if model == "x" else "NO FINDINGS")
    run = play(ring, "Review this: the landlord may enter at any time.", task=REVIEW)
    standings = {each["statement"]: each["standing"] for each in report(run)["findings"]}
    assert standings == {"No notice": "upheld", "Pets": "refuted"}


@pytest.mark.process
def test_an_examiner_confirms_a_lone_finding_by_running_it(db, server):
    def examine(text, said):
        if "# Your step 1" not in text:
            return {"python": "print('charged', 5 * 10)", "verdicts": []}
        return {"verdicts": [each | {"output": "charged 50"} for each in said["verdicts"]]}

    found = finding("It overcharges", "total * 10")
    ring, _ = serve(
        server,
        lambda model, _: found if model == "x" else "NO FINDINGS",
        examine,
        judges_python=True,
    )
    (shown,) = report(play(ring, "Review: charge(total * 10)", task=REVIEW))["findings"]
    assert (shown["standing"], shown["grounds"]) == ("confirmed", "code")


def read(text, **context):
    return read_reply(
        SubmitRequest(id="1", task=Task(text="Review", **REVIEW), context=context), text
    )


@pytest.mark.parametrize(
    "text",
    [
        "One risk.\n\nFINDING: It leaks\nSEVERITY: high\nQUOTE: a.py:3: open(f)\nFIX: Close it.",
        "## Findings\n\n**Finding 1:** It leaks\n**Severity:** Critical\n"
        "**Quote:** a.py:3: `open(f)`\n**Fix:** Close it.",
        "1. FINDING: It leaks\nSEVERITY: HIGH.\nQUOTE: a.py:3: open(f)\nFix: Close it.\n\n---",
    ],
)
def test_a_finding_is_read_however_it_is_dressed(text):
    (found,) = read(text).findings
    cited = found.citations[0]
    assert (found.statement, found.severity, found.fix) == ("It leaks", "high", "Close it.")
    assert (cited.file, cited.line, cited.quote) == ("a.py", 3, "open(f)")


def test_only_a_reply_that_says_so_has_found_nothing():
    for text in (
        "NO FINDINGS",
        "It is sound. NO FINDINGS.",
        "Sound.\n\n**No findings**",
        "FINDING: none",
    ):
        assert read(text).findings == ()
    for text in "It leaks, and it races.", "There were no findings on style, but it leaks.":
        with pytest.raises(Unreadable, match="FINDING"):
            read(text)


def test_an_examiner_who_skips_a_finding_is_asked_once_more():
    findings = [{"id": f"f{n}", "statement": "It leaks", "citations": []} for n in (1, 2)]
    text = json.dumps({"verdicts": [{"id": "Finding F1", "verdict": "Holds", "severity": "n/a"}]})
    asked = {"id": "1", "task": Task(text="Review"), "findings": findings}
    with pytest.raises(Unreadable, match="none for f2"):
        read_reply(ExamineRequest(**asked), text)
    (verdict,) = read_reply(ExamineRequest(**asked, context={"repair": "…"}), text).verdicts
    assert (verdict.id, verdict.verdict, verdict.severity) == ("f1", "holds", None)


def contract(words=12_000):
    clauses = [
        f"{n}." + " The supplier shall act with care and skill." * 5 for n in range(words // 41)
    ]
    return [*clauses, "Last. The customer's liability is without any limit."]


def spot_last_clause(model, text):
    line = re.search(r"^(\d+): Last\.", text, re.MULTILINE)
    if not line:
        return "NO FINDINGS"
    return finding("Unlimited liability", f"msa.txt:{line[1]}: without any limit")


def review_contract(ring):
    attached = store(ring.team, None, "msa.txt", "\n".join(contract()).encode())
    return play(ring, task=REVIEW, files=[attached])


def test_a_long_contract_reaches_every_author_and_examiner_whole(db, server):
    ring, prompts = serve(server, spot_last_clause)
    assert review_contract(ring).calls == 7
    whole = "\n".join(f"{n}: {line}" for n, line in enumerate(contract(), 1))
    assert all(whole in text for text in (*prompts["find"], *prompts["examine"]))


def test_with_a_small_window_it_is_reviewed_in_parts_and_every_line_is_read(db, server):
    ring, prompts = serve(server, spot_last_clause, neuron={"context_tokens": 8_000})
    reported = report(run := review_contract(ring))
    (found,) = reported["findings"]
    assert (found["standing"], found["citations"][0]["line"]) == ("confirmed", len(contract()))
    assert (reported["grade"], reported["waves"], len(prompts["find"])) == ("firm", 3, 3 * 5)
    for n, line in enumerate(contract(), 1):
        assert sum(f"\n{n}: {line}\n" in text for text in prompts["find"]) >= 3
    assert max(len(text) for sent in prompts.values() for text in sent) < 8_000 * 3
    assert all(f"{len(contract())}: Last." in text for text in prompts["examine"])
    assert "got all of msa.txt, in 5 parts" in in_words(run)
    expected = estimate_runs(freeze(ring), 0, files=run.task.files, form="findings").agreeing
    assert run.calls <= expected.calls < 2 * run.calls
    assert verify(json.loads(json.dumps(export(run)))) == "consensus"
