import json

import pytest

from judging import prompts
from judging.checks import schemas
from judging.contract import SubmitRequest, Task, read_request
from judging.replies.model_replies import read_reply
from rings.config import ring_file
from tests.support.panel import SEATS, first_shown
from tests.tournaments.kinds.flows.scenes import flows_of
from tournaments.models import Run

SCHEMA = {"type": "object", "properties": {"plan": {"type": "integer"}}, "required": ["plan"]}


def form(schema=SCHEMA):
    return {"type": "json_schema", "json_schema": {"name": "plan", "schema": schema}}


def numbered_plan(seat, request):
    return {"text": f'Here it is:\n\n```json\n{{"plan": {SEATS.index(seat)}}}\n```'}


def test_the_schema_is_the_check_and_the_content_is_the_json_alone(ask, panel):
    panel.on("submit", numbered_plan)
    panel.on(
        "submit", {"text": 'The judges\' favourite:\n```json\n{"plan": "9"}\n```'}, seats=["dee"]
    )
    done = ask(response_format=form(), stop=":").completion()
    assert done.choices[0].message.content == '{"plan": 2}'
    (failed,) = (each for each in done.verdion["checks"] if each["check"] == "failed")
    assert failed["output"] == "At $.plan: '9' is not of type 'integer'"
    first, again = (
        prompts.wording(read_request(r), "", "s").user for r in panel.asked("submit", "dee")
    )
    assert (
        json.dumps(SCHEMA) in first and "is imported" not in first and "failed the check" in again
    )


def test_a_stacks_last_answer_is_held_to_the_schema(ask, panel, ring):
    ring_file.apply(ring.team, flows_of("panel"))
    panel.on("submit", numbered_plan)
    done = ask(model=ring.team.flow_set.get(shape="stack").name, response_format=form())
    assert done.completion().choices[0].message.content == '{"plan": 3}'
    assert json.loads(panel.asked("submit")[-1]["task"]["check"]) == SCHEMA


def test_what_stands_against_the_json_is_in_the_verdion_key(ask, panel):
    panel.on("submit", numbered_plan)
    panel.on("judge", {"verdict": "neither", "explanation": "Both cost too much."}, seats=["ann"])
    done = ask(response_format={"type": "json_object"}).completion()
    assert json.loads(done.choices[0].message.content) == {"plan": 3}
    assert "Both cost too much." in done.verdion["brief"]


@pytest.mark.parametrize("drafts_fit", [True, False])
def test_without_consensus_there_is_a_refusal_and_no_content(ask, panel, drafts_fit):
    if drafts_fit:
        panel.on("submit", numbered_plan)
        panel.on("judge", first_shown)
    done = ask(response_format=form()).completion()
    message = done.choices[0].message
    assert message.content is None and message.refusal.startswith("No answer")
    assert done.verdion["result"] == "rejection" and done.verdion["brief"]


def test_a_request_for_json_is_no_retry_of_one_for_text(ask):
    run = (first := ask(stream=True)).run
    first.hang_up()
    assert ask(stream=True, response_format=form()).run != run


def test_a_schema_that_cannot_be_used_is_refused_and_nothing_is_fetched(ask, server):
    for schema, cause in [
        ({"type": "thing"}, "At $.type"),
        ({"properties": {"a": {"$ref": f"{server.url}/a.json"}}}, "not within the schema"),
        ({"$ref": "#"}, "without end"),
        ({"pattern": "("}, "missing )"),
        ({"patternProperties": {"a": {}}}, "propertyNames"),
    ]:
        error = ask(response_format=form(schema)).json()["error"]
        assert error["param"] == "response_format" and cause in error["message"]
    both = ask(response_format=form(), verdion={"check": "assert text"}).json()["error"]
    assert both["param"] == "verdion.check"
    assert not (server.requests or Run.objects.exists())


@pytest.mark.parametrize("text", ["Plan 1", '{"plan": 1, "a": NaN}', '{"plan": "1", "plan": 1}'])
def test_only_strict_json_passes(text):
    assert "not JSON" in schemas.check(json.dumps(SCHEMA), text).check_output


def test_a_schema_cannot_keep_a_worker_busy(monkeypatch):
    monkeypatch.setattr(schemas, "SECONDS", 0.05)
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    doubling = {
        f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} | dialect for n in range(40)
    }
    for schema in {"pattern": "^(a|a)+$"}, {"$defs": doubling | {"d40": {}}, "$ref": "#/$defs/d0"}:
        assert "limits" in schemas.check(json.dumps(schema), f'"{"a" * 60}!"').check_output


@pytest.mark.parametrize(
    "reply",
    [
        '{"plan": 1, "text": "Go"}',
        '```json\n{"plan": 1, "text": "Go"}\n```',
        '{"plan": 1, "text": "Go"}\nSHORT ANSWER: One',
        '```json\n{"plan": 1, "text": "Go"}\n```\nSHORT ANSWER: One\nKEY POINTS:\n- Cheap',
    ],
)
def test_a_models_json_is_its_solution_with_or_without_the_closing_lines(reply):
    request = SubmitRequest(id="1", task=Task(text="Which plan?", check=json.dumps(SCHEMA)))
    assert schemas.check(request.task.check, read_reply(request, reply).text).check == "passed"
