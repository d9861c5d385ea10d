"""The replies with which the release bf086bc played each paused run's twin. Never change them."""

from tests.support.panel import SEATS, higher_text

PLAN = [
    {"id": "sum", "task": "Add them up", "topic": "figures", "needs": ["count"]},
    {"id": "count", "task": "Count the stock", "topic": "figures", "ring": "clerks"},
]


def code(body):
    return {"text": f"```python\ndef double(n):\n    {body}\n```"}


def draft(seat, request):
    if "check" in request["task"]:
        return code({"ann": "return n + n", "bob": "return n"}.get(seat, "return 2 * n"))
    plan = {"plan": PLAN} if "planning" in request["context"] else {}
    text = f"Plan {SEATS.index(seat)}"
    return {"text": f"{text}\n\nMind the rent.", "answer": text, **plan}


def judge(seat, request):
    notes = {"insight": "Rents rise.", "errors_b": f"It is vague, says {seat}."}
    return higher_text(seat, request) | notes


def revise(seat, request):
    if "check" in request["task"] or seat not in ("ann", "bob"):
        return {"action": "keep"}
    return {"action": "back"} if seat == "ann" else {"action": "revise", "text": "Plan 1, mended"}


def combine(seat, request):
    if "check" in request["task"]:
        return code("return n * 2")
    return {"text": f"{request['solution']['text']} Mind the tax too."}


def read_drafts(seat, request):
    quotes = [{"label": each["label"], "quote": each["text"]} for each in request["solutions"]]
    points = [
        {"statement": "Something has to be done", "for": quotes},
        {"statement": "The first will do", "for": quotes[:1], "against": quotes[-1:]},
        {"statement": "Only one saw this", "for": quotes[-1:]},
    ]
    return {"points": points, "unsettled": ["The risk"]}


def carry_on(panel):
    panel.on("submit", draft)
    panel.on("judge", judge)
    panel.on("revise", revise)
    panel.on("combine", combine)
    panel.on("map", read_drafts)
    panel.on("audit", {"objections": ["The lease says otherwise."]})
    panel.on("frame", {"text": "Mind the dissent."})
    panel.on("review", {"accept": True})
    panel.on("relate", {"relation": "same"})
