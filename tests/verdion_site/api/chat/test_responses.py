import json
from base64 import b64encode

import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from tests.support.driving import make_ring, play
from tests.support.panel import BEST, first_shown
from tests.verdion_site.api.chat.test_json_output import SCHEMA, numbered_plan
from tournaments.actions.runs import cancel_run
from tournaments.models import Run

EVENT = TypeAdapter(ResponseStreamEvent)


def typed(role, text):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


CODEX = {
    "instructions": "You help with code.",
    "input": [typed("developer", "Stay in the folder."), typed("user", "Which plan?")],
    "tools": [{"type": "function", "name": "shell"}, {"type": "web_search"}],
    "tool_choice": "auto",
    "parallel_tool_calls": False,
    "reasoning": None,
    "store": False,
    "stream": True,
    "include": [],
    "prompt_cache_key": "one-session",
}


@pytest.fixture
def respond(ask):
    return lambda **given: ask(
        {"model": "panel", "input": "Which plan?"} | given, route="responses"
    )


def whole(asked):
    return Response.model_validate(asked.json())


def events(asked):
    sent = [each.strip().split("\n") for each in asked.finish().events if each]
    found = [json.loads(data.removeprefix("data: ")) for _, data in sent]
    assert [name for name, _ in sent] == [f"event: {each['type']}" for each in found]
    assert [each["sequence_number"] for each in found] == [*range(len(found))]
    return found


def test_the_answer_is_the_text_and_the_brief_is_the_reasoning(respond):
    done = whole(respond(temperature=0))
    assert (done.output_text, done.usage.input_tokens) == (BEST, 3)
    assert done.verdion["url"] in done.output[0].summary[0].text
    assert (done.verdion["result"], done.verdion["ignored"]) == ("consensus", ["temperature"])


def test_a_coding_agents_request_is_streamed(respond):
    sent = [*map(EVENT.validate_python, events(respond(**CODEX)))]
    done, task = sent[-1].response, Run.objects.get().task
    assert (sent[0].type, sent[-1].type) == ("response.created", "response.completed")
    for kind, text in (
        ("output_text", BEST),
        ("reasoning_summary_text", done.output[0].summary[0].text),
    ):
        assert "".join(each.delta for each in sent if each.type == f"response.{kind}.delta") == text
    assert task.context["instructions"].startswith("You help with code.\n\nStay in the folder.")


def test_a_rejection_is_no_answer_and_json_then_gives_way_to_a_refusal(respond, panel):
    panel.on("submit", numbered_plan)
    text = {"format": {"type": "json_schema", "name": "plan", "strict": True, "schema": SCHEMA}}
    assert whole(respond(text=text)).output_text == '{"plan": 3}'
    panel.on("judge", first_shown)
    assert whole(respond()).output_text.startswith("**No answer")
    refused = [*map(EVENT.validate_python, events(respond(text=text, stream=True)))][-1].response
    assert not refused.output_text and refused.output[1].content[0].refusal.startswith("No answer")


def test_earlier_turns_come_as_text_by_reference_or_by_their_response(respond):
    data = f"data:text/plain;base64,{b64encode(b'A line').decode()}"
    asked = typed("user", "Which plan?")
    asked["content"].append({"type": "input_file", "filename": "a.log", "file_data": data})
    first = whole(respond(input=[asked]))
    again = typed("user", "Why?")
    references = [{"type": "item_reference", "id": item.id} for item in first.output]
    for given in (
        {"input": [asked, *(item.model_dump() for item in first.output), again]},
        {"input": [asked, *references, again]},
        {"input": "Why?", "previous_response_id": first.id},
    ):
        task = Run.objects.get(code=whole(respond(**given)).verdion["run"]).task
        question, reply = (turn["text"] for turn in task.context["conversation"])
        assert (question[:11], reply, task.text) == ("Which plan?", BEST, "Why?")
        assert [file["name"] for file in task.files] == ["a.log"]


def test_another_teams_response_cannot_be_recalled(respond, ring, panel):
    other = make_ring(panel.ring_file(), type(ring.team).objects.create(name="Other"))
    error = respond(previous_response_id=f"resp_{play(other).code}").json()["error"]
    assert error["code"] == "previous_response_not_found"


def test_a_stream_whose_run_is_cancelled_fails(respond):
    (asked := respond(stream=True)).next()
    cancel_run(Run.objects.get())
    error, failed = events(asked)[-2:]
    assert (error["type"], error["code"]) == ("error", "run_cancelled")
    assert (failed["type"], failed["response"]["status"]) == ("response.failed", "failed")


@pytest.mark.parametrize(
    ("given", "param"),
    [
        ({"background": True}, "background"),
        ({"tool_choice": {"type": "function", "name": "shell"}}, "tool_choice"),
        ({"input": [{"type": "compaction"}]}, "input.0"),
        ({"input": 4}, "input"),
    ],
)
def test_what_cannot_be_honoured_is_refused(respond, given, param):
    assert respond(**given).json()["error"]["param"] == param and not Run.objects.exists()
