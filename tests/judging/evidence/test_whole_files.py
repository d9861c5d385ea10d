"""Files go whole to every seat that has room for them, and in steps to the rest."""

import json
import re

import pytest
from django.urls import reverse

from judging.uploads import store
from tests.judging.providers.shapes import error, openai
from tests.support.driving import make_ring, play
from tournaments.models import TrailStep
from tournaments.reports import report

CLAUSES = [
    f"Clause {n}. " + f"The supplier shall keep record {n} safe. " * 14 for n in range(1, 121)
]
LAST = "Clause 121. The customer's liability is unlimited."
CONTRACT = "\n".join([*CLAUSES, LAST])
DRAFT = "Do not sign, says {}.\nSHORT ANSWER: No"
DRAFT += f"\nFINDING: No cap.\nCERTAINTY: high\nQUOTE: msa.txt:121: {LAST}"
TOO_LONG = [
    (400, "This model's maximum context length is 9000 tokens. Please reduce the length."),
    (400, "prompt is too long: 210000 tokens > 200000 maximum"),
    (400, "The input token count (1200000) exceeds the maximum number of tokens allowed."),
    (400, "the request exceeds the available context size, try increasing it"),
    (413, "Payload"),
]


def text_of(body):
    return "\n".join(message["content"] for message in body["messages"])


def answer(handler):
    body = handler.received.body
    sent = text_of(body)
    if "You are a judge" in sent:
        return openai('{"verdict": "tie", "conclusions": "same answer"}')
    if "Map them" in sent:
        return openai('{"camps": [{"labels": ["@1", "@2", "@3"], "conclusion": "No."}]}')
    if "You are investigating" not in sent:
        return openai(DRAFT.format("all" if "You are an editor" in sent else body["model"]))
    reads = [{"tool": "read", "file": "msa.txt", "line": n, "lines": 40} for n in (1, 41, 81, 121)]
    return openai(json.dumps({"steps": [{"tool": "done"}] if "Your step" in sent else reads}))


def review(server, script=answer, **settings_of_cy):
    server.play(script)
    neurons = {name: {"provider": "p", "model": name} for name in ("ann", "bob", "cy")}
    neurons["cy"] |= settings_of_cy
    ring = make_ring(
        {
            "providers": {"p": {"api": "openai", "base_url": server.url}},
            "neurons": neurons,
            "rings": {"models": {"seats": list(neurons)}},
        }
    )
    return play(
        ring, "Should we sign?", files=[store(ring.team, None, "msa.txt", CONTRACT.encode())]
    )


def sent_to(server, model, words):
    texts = (text_of(each.body) for each in server.requests if each.body["model"] == model)
    return [text for text in texts if words in text]


def test_a_long_contract_reaches_every_author_and_judge_whole_with_no_steps(db, server):
    assert len(CONTRACT.split()) >= 12_000
    run = review(server)
    assert run.result == "consensus" and not TrailStep.objects.exists()
    prompts = [text_of(each.body) for each in server.requests]
    (shared,) = {text.partition("# Your instr")[0] for text in prompts if "Map them" not in text}
    assert all(f"{n}: {line}".strip() in shared for n, line in enumerate([*CLAUSES, LAST], 1))
    for model in "ann", "bob", "cy":
        assert sent_to(server, model, "each answer the same") and sent_to(server, model, "a judge")
    assert any("You are an editor" in text for text in prompts)
    assert all(CLAUSES[60] not in text for text in prompts if "Map them" in text)
    assert "ann, bob, cy got all of msa.txt." in report.in_words(run)


def test_a_small_window_reads_in_steps_and_judges_from_passages(db, server, owner, client):
    run = review(server, context_tokens=4096)
    assert run.result == "consensus"
    assert len(sent_to(server, "cy", "You are investigating")) == 2
    assert max(map(len, sent_to(server, "cy", ""))) < 4096 * 4
    for ballot in sent_to(server, "cy", "You are a judge"):
        assert f"120: {CLAUSES[-1]}".strip() in ballot and CLAUSES[60] not in ballot
    assert not sent_to(server, "ann", "# The passages")
    ann, _, cy = report.report(run)["reading"]
    assert (ann["whole"], ann["cut"]) == (["msa.txt"], False)
    assert (cy["in_part"], cy["steps"], cy["cut"]) == (["msa.txt"], 4, True)
    page = client.get(run.get_absolute_url()).text
    assert re.search(r"cy looked at \d+ lines of msa.txt, in 4 steps. Not all of the steps", page)


@pytest.mark.parametrize(("status", "words"), TOO_LONG)
def test_a_prompt_that_is_too_long_falls_back_to_steps_for_that_model(db, server, status, words):
    def refusing(handler):
        body = handler.received.body
        too_long = body["model"] == "cy" and len(text_of(body)) > 30_000
        return error(status, words) if too_long else answer(handler)

    run = review(server, refusing)
    reported = report.report(run)
    assert (run.result, reported["gaps"]) == ("consensus", [])
    assert [each["too_long"] for each in reported["reading"]] == [False, False, True]
    assert sum(len(text) > 30_000 for text in sent_to(server, "cy", "")) == 1
    assert "refused as too long" in report.markdown(run)


def test_a_task_that_is_too_long_without_its_files_pauses_with_the_cause(db, server):
    run = review(server, error(*TOO_LONG[1]))
    assert run.pause == "failure" and "prompt is too long" in run.cause


@pytest.mark.parametrize("most", [None, 30_000])
def test_a_program_gets_the_text_unless_its_server_refuses_it(db, server, most):
    def program(handler):
        body = handler.received.body
        if most and len(json.dumps(body)) > most:
            return error(413, "Too large")
        said = {"text": str(len(body["context"]["files"][0]["text"] or "")), "verdict": "tie"}
        return said

    server.play(program)
    neurons = {name: {"kind": "http", "url": server.url} for name in "abc"}
    ring = make_ring({"neurons": neurons, "rings": {"programs": {"seats": list(neurons)}}})
    text = CONTRACT.replace(" \n", "\n")
    run = play(ring, "How long?", files=[store(ring.team, None, "msa.txt", text.encode())])
    assert report.report(run)["solution"]["text"] == str(0 if most else len(text))


def test_ask_says_who_gets_the_files_whole_and_what_they_cost(db, server, owner, client):
    run = review(server, context_tokens=4096, input_price=1000, output_price=0)
    given = {"ring": run.ring_id, "text": "Sign?", "file": run.task.files[0]["id"]}
    page = " ".join(client.post(reverse("forecast"), given).text.split())
    assert "Searched: msa.txt" in page and "By cy. The others get it all." in page
    assert re.search(r"The files make up about \$[1-9]", page)
