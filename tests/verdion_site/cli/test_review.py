"""A review from the terminal, as a CI job runs it."""

import json

from tests.judging.evidence.test_reviews import DIFF

FINDING = {
    "statement": "It overcharges",
    "severity": "medium",
    "citations": [{"file": "shop/pay.py", "quote": "total * 10"}],
}


def test_a_diff_on_standard_input_fails_the_job_from_a_severity_up(verdion, panel):
    verdion.apply(panel.ring_file(answer_form="findings"))
    panel.on("submit", {"findings": [FINDING]})
    panel.on("examine", {"verdicts": []})
    ask = "ask", "panel", "Review this", "--file", "-", "--fail-on"
    assert "shop/pay.py:41" in verdion.run(*ask, "low", stdin=DIFF.decode(), expect=5).stdout
    verdion.run(*ask, "high", stdin=DIFF.decode())
    assert "empty" in verdion.run(*ask, "high", stdin="", expect=2).stderr
    refused = verdion.run(*ask, "high", "--answer-form", "open", stdin="x", expect=2)
    assert "--fail-on is for one review" in refused.stderr

    rows = verdion.write("tasks.csv", "task\nReview: charge(total * 10)\n")
    (found,) = json.loads(verdion.run("batch", "panel", rows).stdout)["findings"]
    assert found["standing"] == "confirmed"
