"""What a model is asked in a flow and in an investigation, through a real provider's format."""

import json

from tests.driving import make_ring, play
from tests.evidence.incident import incident
from tests.flows.scenes import make_flow
from tests.providers.shapes import openai
from tournaments.convergence.planning import Plan
from tournaments.files.storing import store
from tournaments.reports import report

QUOTE = {
    "file": "auth.log",
    "line": 0,
    "quote": "reason=unknown_user",
    "query": "",
    "result": "...",
}


def serve(server, **rules):
    """Models that fill in whichever shape they are given. Gives a Ring file, and their prompts."""
    prompts = []

    def answer(handler):
        body = handler.received.body
        fields, text = (
            body["response_format"]["json_schema"]["schema"]["properties"],
            body["messages"][-1]["content"],
        )
        prompts.append(text)
        whole = {
            "tool": "done" if "Your step 1" in text else "search",
            "query": "unknown_user",
            "text": "Scanning",
            "answer": body["model"],
            "findings": [
                {
                    "statement": f"{body['model']} saw probes",
                    "certainty": "high",
                    "citations": [QUOTE],
                }
            ],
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
        "neurons": {name: {"provider": "p", "model": name} for name in "xyz"},
        "rings": {"llms": {"seats": [*"xyz"], **rules}},
    }
    return document, prompts


def test_a_model_steps_writes_judges_audits_and_relates(db, server):
    document, prompts = serve(server, auditor="x")
    ring, made = make_ring(document), incident(0.1)
    files = [store(ring.team, None, "auth.log", made.log)]
    told = report(play(ring, files=files))
    assert (told["result"], told["objections"]) == ("consensus", ["Too sure"])
    assert f"Lines that match: {made.scanned}" in prompts[1]
    line = told["solution"]["findings"][0]["citations"][0]["line"]
    assert f'auth.log:{line} "reason=unknown_user" [checked]' in prompts[-1]
    assert report(play(ring, files=files, test=Plan("2", alone=True)))["verdict"] == "converged"


def test_a_model_plans_frames_and_reviews(db, server):
    document, prompts = serve(server)
    members = [{"ring": "llms", "topics": "logs"}]
    document["clusters"] = {"all": {"planner": "llms", "synthesis": "llms", "members": members}}
    assert play(make_flow("all", document)).result == "consensus"
    assert '- "llms", for the topics: logs.' in prompts[0]
    assert "Its part was: Count them" in prompts[-1]
