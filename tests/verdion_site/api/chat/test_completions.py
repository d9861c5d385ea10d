from base64 import b64encode

import pytest
from django.db import OperationalError, connection
from openai.types import Model

from judging import prompts
from judging.contract import read_request
from rings.config import ring_file
from rings.models import Token
from tests.support import reviewing
from tests.support.panel import BEST, first_shown
from tests.support.visitors import Caller, ring_with
from tests.tournaments.kinds.flows.scenes import flows_of
from tournaments.actions.runs import cancel_run
from tournaments.models import Attachment, Run
from verdion_site.api.chat import waiting

CLOCK = {"type": "function", "function": {"name": "clock"}}


def user(*parts):
    return {"role": "user", "content": list(parts)}


def file(name, content):
    data = f"data:text/plain;base64,{b64encode(content).decode()}"
    return {"type": "file", "file": {"filename": name, "file_data": data}}


def test_the_models_are_what_can_run_and_waits_for_nobody(ada, ring, panel, ask):
    ring_file.apply(
        ring.team, flows_of("panel") | {"rings": {"a/b c": panel.ring_file()["rings"]["panel"]}}
    )
    api = Caller(ada)
    listed = [Model.model_validate(each, strict=True) for each in api.get("/models").json()["data"]]
    flows = [flow.name for flow in ring.team.flow_set.all()]
    assert [m.id for m in listed if ":" not in m.id] == sorted(["a/b c", "panel", *flows])
    assert api.get("/models/a%2Fb%20c").json()["id"] == "a/b c"
    missing = api.get("/models/gpt")
    assert (missing.status_code, missing.json()["error"]["code"]) == (404, "model_not_found")

    ring_with(panel, {"eve": {}})
    assert [each["id"] for each in api.get("/models").json()["data"]] == [
        f"a/b c{depth}" for depth in ("", ":quick", ":thorough")
    ]
    for name in "panel", *flows:
        assert ask(model=name).json()["error"]["code"] == "model_waits_for_people"
    assert not Run.objects.exists()


def test_a_consensus_is_the_content_and_all_else_stands_beside_it(ask, ada):
    asked = ask(temperature=0, max_tokens=5, seed=7, tools=[], n=1, verdion={"criteria": "Cheap"})
    done, run = asked.completion(), Run.objects.get()
    message, url = done.choices[0].message, f"http://localhost/runs/{run}/"
    assert (message.content, message.refusal) == (BEST, None)
    assert message.reasoning_content.startswith("Consensus. ") and url in message.reasoning_content
    assert (done.verdion["url"], done.verdion["result"]) == (url, "consensus")
    assert done.verdion["ignored"] == ["temperature", "max_tokens"]
    assert asked.headers["link"] == f'<{url}>; rel="related"'
    assert (run.owner, run.seed, run.task.criteria) == (ada.user, 7, "Cheap")


def test_a_review_is_compared_with_the_one_that_it_asks_again(ask, ring, panel):
    reviewing.script(panel)
    earlier = reviewing.review(ring)
    messages = [user(file("msa.txt", reviewing.AS_TEXT.encode()))]
    settings = {"answer_form": "findings", "again": earlier.code}
    done = ask(messages=messages, verdion=settings).completion()
    assert done.verdion["since"]["run"] == earlier.code
    assert ask(messages=messages, verdion=settings | {"again": "gone"}).finish().status == 404


def test_a_stream_is_kept_alive_and_ends_with_the_answer_and_its_usage(ask, monkeypatch):
    monkeypatch.setattr(waiting, "KEEP_ALIVE_SECONDS", 0.02)
    asked = ask(stream=True, stream_options={"include_usage": True}, stop=" 3")
    Run.objects.filter(pk=asked.run.pk).update(input_tokens=70, output_tokens=5, cached_tokens=9)
    while not asked.next().startswith(": "):
        pass
    *chunks, last = asked.chunks()
    assert asked.headers["content-type"].startswith("text/event-stream")
    assert chunks[0].choices[0].delta.role == "assistant"
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "Plan"
    assert [chunk.choices[0].finish_reason for chunk in chunks[-2:]] == [None, "stop"]
    # "Which plan?" and "Plan", which is all that the client has to keep.
    assert (last.choices, last.usage.prompt_tokens, last.usage.total_tokens) == ([], 3, 4)
    assert (chunks[-1].verdion["input_tokens"], chunks[-1].verdion["output_tokens"]) == (70, 5)


def test_a_rejection_is_the_disagreement_and_is_never_cut_to_look_like_an_answer(ask, panel):
    panel.on("judge", first_shown)
    done = ask(stop=["\n"]).completion()
    message = done.choices[0].message
    assert message.content.startswith("**No answer: the Ring ended in Rejection")
    assert all(f"Plan {n}" in message.content for n in range(4))
    assert message.refusal.startswith("No answer") and "Plan" not in message.refusal
    assert (done.verdion["result"], done.verdion["solution"]) == ("rejection", None)


def test_a_depth_goes_after_the_name_and_a_quick_answer_says_that_it_is_less_firm(ask):
    done = ask(model="panel:quick").completion()
    assert (done.model, done.verdion["depth"]) == ("panel:quick", "quick")
    assert "less firm" in done.choices[0].message.reasoning_content


def test_a_stack_answers_too(ask, ring):
    ring_file.apply(ring.team, flows_of("panel"))
    name = ring.team.flow_set.get(shape="stack").name
    assert ask(model=name).completion().choices[0].message.content == BEST


def test_system_messages_earlier_turns_and_files_reach_drafters_and_judges(ask, panel):
    earlier = [
        {"role": "system", "content": "Answer in French."},
        user({"type": "text", "text": "Read this."}, file("a.log", b"first")),
        {"role": "assistant", "content": "It says first."},
    ]
    now = [
        user(file("A.log", b"second"), file("a.log", b"first")),
        {"role": "user", "content": "So?"},
    ]
    ask(messages=earlier + now).completion()
    task = Run.objects.get().task
    assert task.text == "[Attached: A-2.log]\n\n[Attached: a.log]\n\nSo?"
    assert [(f["name"], f["text"]) for f in task.files] == [
        ("a.log", "first"),
        ("A-2.log", "second"),
    ]
    for kind in "submit", "judge":
        prompt = prompts.wording(read_request(panel.asked(kind)[0]), "", "secret").user
        places = [prompt.index(s) for s in ("in French.", "Read this.", "It says first.", "So?")]
        assert places == sorted(places)

    ask(messages=earlier[:2], stream=True).next()
    assert Attachment.objects.count() == 2


@pytest.mark.parametrize(
    ("given", "param", "cause"),
    [
        ({"tools": [CLOCK], "tool_choice": "required"}, "tool_choice", "cannot call a client's"),
        ({"tools": [CLOCK], "tool_choice": CLOCK}, "tool_choice", "cannot call a client's"),
        ({"function_call": {"name": "clock"}}, "function_call", "cannot call a client's"),
        ({"n": 2}, "n", "one answer"),
        ({"logprobs": True}, "logprobs", "no probabilities"),
        ({"response_format": {"type": "xml"}}, "response_format.type", "json_schema"),
        ({"messages": [{"role": "tool", "content": "4"}]}, "messages", "has to be the user's"),
        (
            {"messages": [{"role": "assistant", "content": "It"}]},
            "messages",
            "has to be the user's",
        ),
        ({"messages": [{"role": "user", "content": 4}]}, "messages.0.content", "valid list"),
        ({"messages": [{"role": "user", "content": "x" * 100_001}]}, "messages", "100,000"),
        ({"messages": [user({"type": "input_audio"})]}, "messages.0.content.0", "input_audio"),
        (
            {"messages": [user({"type": "file", "file": {"file_data": "data:a/b;base64,*"}})]},
            "messages.0.content.0",
            "not base64",
        ),
        ({"messages": [user(file("a.7z", b"7z\xbc\xaf"))]}, None, "a.7z: This kind of archive"),
        ({"verdion": {"runs": 2}}, "verdion.runs", "POST /api/v1/runs"),
        ({"verdion": {"budget": 2}}, "verdion.budget", "not permitted"),
        ({"raw": b"{"}, None, "not readable JSON"),
        ({"raw": b"[1]"}, None, "The body"),
    ],
)
def test_what_cannot_be_honoured_is_refused_with_the_reason(ask, given, param, cause):
    asked = ask(**given)
    error = asked.json()["error"]
    assert (asked.status, error["type"], error["param"]) == (400, "invalid_request_error", param)
    assert cause in error["message"] and not Run.objects.exists()


@pytest.mark.parametrize(
    "choice", [None, "auto", {"type": "allowed_tools", "allowed_tools": {"mode": "auto"}}]
)
def test_tools_that_are_only_offered_are_ignored(ask, choice):
    done = ask(tools=[CLOCK], tool_choice=choice).completion()
    assert (done.choices[0].message.content, done.verdion["ignored"]) == (BEST, ["tools"])


def test_another_models_use_of_tools_is_background_and_never_the_users_word(ask):
    messages = [
        {"role": "system", "content": "Use the clock."},
        {"role": "user", "content": "What time is it?"},
        {"role": "assistant", "content": None, "tool_calls": [CLOCK]},
        {"role": "tool", "content": "Noon, says https://clock.example/"},
        {"role": "user", "content": "Which plan?"},
    ]
    task = ask(messages=messages, tools=[CLOCK], stream=True).run.task
    asked, replied = task.context["conversation"]
    assert (task.text, asked["text"], task.links) == ("Which plan?", "What time is it?", [])
    assert replied["role"] == "assistant" and "Noon" in replied["text"]
    assert "No tool or command" in task.context["instructions"]


def test_a_database_that_is_away_is_a_503_that_says_when_to_come_back(ada):
    api = Caller(ada)
    api.client.raise_request_exception = ada.raise_request_exception = False

    def refuse(*_):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(refuse):
        answers = [*map(api.post, ["/chat/completions", "/responses", "/runs"]), ada.get("/")]
    for answer in answers:
        assert (answer.status_code, answer["Retry-After"]) == (503, "5")
        assert "The database cannot be reached" in answer.text


def test_a_pictures_address_is_never_fetched(ask, server):
    part = {"type": "image_url", "image_url": {"url": f"{server.url}/cat.png"}}
    assert "fetches no address" in ask(messages=[user(part)]).json()["error"]["message"]
    assert not server.requests


def test_every_other_error_has_openais_shape_too(ada):
    api = Caller(ada)
    answers = [
        Caller(token="vrd_wrong").get("/models"),
        api.get("/chat/completions"),
        api.post("/embeddings"),
        api.client.post("/api/v1/chat/completions", b"", "text/plain", CONTENT_LENGTH="50000001"),
    ]
    assert [each.status_code for each in answers] == [401, 405, 404, 413]
    assert all({*each.json()["error"]} == {"message", "type", "param", "code"} for each in answers)


def test_a_stream_ends_in_an_error_if_its_run_is_cancelled_or_its_token_revoked(ask, ada):
    cancelled, revoked = ask(stream=True), ask(stream=True)
    assert cancelled.run != revoked.run
    cancel_run(cancelled.run)
    cancelled.done.result(30)
    Token.objects.all().delete()
    assert cancelled.data()[-1]["error"]["code"] == "run_cancelled"
    assert revoked.data()[-1]["error"]["code"] == "invalid_api_key"
    assert BEST not in "".join(revoked.events)


def test_a_review_comes_back_with_its_table(ring, panel, ask):
    ring_file.apply(ring.team, panel.ring_file(answer_form="findings"))
    panel.on("submit", {"findings": [{"statement": "It has no date", "fix": "Date it."}]})
    panel.on("examine", {"verdicts": []})
    content = ask().completion().choices[0].message.content
    assert content.startswith("Findings: 1 confirmed") and "It has no date" in content
