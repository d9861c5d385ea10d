"""What a model is asked in a flow and in an investigation, through a real provider's format."""

import json

from judging.uploads import store
from tests.judging.evidence.incident import incident
from tests.judging.providers.shapes import openai
from tests.support.driving import make_ring, play
from tests.tournaments.kinds.flows.scenes import make_flow
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.reports.report import report

DRAFT = """Scanning

SHORT ANSWER: {model}
FINDING: {model} saw probes
CERTAINTY: high
QUOTE: auth.log:2: 2: reason=unknown_user
"""


def serve(server, **rules):
    """Models that fill in whichever shape they are given. Gives a Ring file, and their prompts."""
    prompts = []

    def answer(handler):
        body = handler.received.body
        prompts.append(text := body["messages"][-1]["content"])
        if "response_format" not in body:
            action = "ACTION: keep\n" if "ACTION:" in text else ""
            return openai(action + DRAFT.format(model=body["model"]))
        fields = body["response_format"]["json_schema"]["schema"]["properties"]
        assert not fields.keys() & {"thought", "working", "reasoning", "thinking", "trace"}
        whole = {
            "steps": [
                {"tool": "done" if "Your step 1" in text else "search", "query": "unknown_user"}
            ],
            "text": "Scanning",
            "answer": body["model"],
            "points": [],
            "plan": [
                {"id": "a", "task": "Count them", "topic": "logs", "needs": [], "ring": "llms"}
            ],
            "verdict": "tie",
            "decision": "accept",
            "relation": "same",
            "objections": ["Too sure"],
        }
        return openai(json.dumps({name: whole[name] for name in fields if name in whole}))

    server.play(answer)
    document = {
        "providers": {"p": {"api": "openai", "base_url": server.url}},
        "neurons": {
            name: {"provider": "p", "model": name, "context_tokens": 8192} for name in "xyz"
        },
        "rings": {"llms": {"seats": [*"xyz"], **rules}},
    }
    return document, prompts


def test_a_model_steps_writes_judges_audits_and_relates(db, server):
    document, prompts = serve(server, auditor="x")
    ring, made = make_ring(document), incident(0.1)
    files = [store(ring.team, None, "auth.log", made.log)]
    reported = report(play(ring, files=files))
    assert (reported["result"], reported["objections"]) == ("consensus", ["Too sure"])
    assert f"Lines that match: {made.scanned}" in prompts[1]
    line = reported["solution"]["findings"][0]["citations"][0]["line"]
    assert f"QUOTE: auth.log:{line}: reason=unknown_user\n<<<CODE " in "".join(prompts)
    assert report(play(ring, files=files, test=Plan("2", alone=True)))["verdict"] == "converged"


def test_a_model_plans_frames_and_reviews(db, server):
    document, prompts = serve(server)
    members = [{"ring": "llms", "topics": "logs"}]
    document["clusters"] = {"all": {"planner": "llms", "synthesis": "llms", "members": members}}
    assert play(make_flow("all", document)).result == "consensus"
    assert '- "llms", for the topics: logs.' in prompts[0]
    assert "Its part was: Count them" in "".join(prompts)


def test_a_whole_file_has_line_numbers_that_a_quote_may_include(db, server):
    ring = make_ring(serve(server)[0])
    files = [store(ring.team, None, "auth.log", b"started\nreason=unknown_user\n")]
    run = play(ring, files=files)
    assert (
        "1: started\n2: reason=unknown_user" in server.requests[0].body["messages"][-1]["content"]
    )
    (cited,) = report(run)["solution"]["findings"][0]["citations"]
    assert (cited["line"], cited["quote"], cited["fault"]) == (2, "reason=unknown_user", "")
