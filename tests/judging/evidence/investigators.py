"""Scripted investigators. Each knows only what the real tools show it."""

import re

from tests.judging.evidence.incident import SCANNER

POLICY = "The new password policy locked users out."
SCANNING = "An outside host scanned for accounts."
ONLY_POLICY = "Nothing from outside was involved."
BUSIEST = """SELECT regexp_extract(text, 'src=(\\S+)') AS source, COUNT(*) AS failures FROM lines
WHERE text LIKE '%result=failed%' GROUP BY source ORDER BY failures DESC LIMIT 1"""


def seen(request):
    return [step["output"] for step in request["context"]["steps"]]


def finding(statement, *citations, certainty="high"):
    return {"statement": statement, "certainty": certainty, "citations": citations}


def by_search(seat, request):
    """Starts from the commonest reason, and looks for a change that explains it."""
    steps = [
        {"tool": "search", "query": "FAILED password_expired"},
        {
            "tool": "sql",
            "query": "SELECT line, ticket FROM changes WHERE summary LIKE '%password%'",
        },
    ]
    if len(outputs := seen(request)) < len(steps):
        return steps[len(outputs)]
    count, (file, line, quote) = (
        re.search(r"\d+", outputs[0])[0],
        outputs[0].split("\n")[1].split(":", 2),
    )
    change, ticket = outputs[1].split("\n")[1].split(" | ")
    citations = [
        {"file": file, "line": line, "quote": quote},
        {"file": "changes.csv", "line": change, "quote": ticket},
        {"query": steps[0]["query"], "result": count},
    ]
    return {"text": f"{ticket} did it, says {seat}.", "findings": [finding(POLICY, *citations)]}


def by_sql(seat, request):
    """Starts from the busiest source, and reads around its first appearance."""
    outputs = seen(request)
    if not outputs:
        return {"tool": "sql", "query": BUSIEST}
    source, count = outputs[0].split("\n")[1].split(" | ")
    if len(outputs) == 1:
        return {"tool": "search", "query": f"src={source}", "file": "auth.log"}
    line = outputs[1].split("\n")[1].split(":")[1]
    if len(outputs) == 2:
        return {"tool": "read", "file": "auth.log", "line": line, "lines": 3}
    assert source == SCANNER
    citations = (
        {"query": BUSIEST, "result": count},
        {"file": "auth.log", "quote": outputs[2].split("\n")[0]},
    )
    return {"text": f"{source} did it, says {seat}.", "findings": [finding(SCANNING, *citations)]}


def blinkered(seat, request):
    """Reads only the quiet hours, and so rules the outside out."""
    if not (outputs := seen(request)):
        return {"tool": "read", "file": "auth.log", "line": 1}
    quote = {"file": "auth.log", "quote": outputs[0].split("\n")[0]}
    return {"text": f"All is internal, says {seat}.", "findings": [finding(ONLY_POLICY, quote)]}


def relate(seat, request):
    pair = {request[side]["statement"] for side in "ab"}
    return {"relation": "contradicts" if pair == {SCANNING, ONLY_POLICY} else "unrelated"}
