"""Each request has the shape of a real client's. Only the words that mark it are the client's."""

from decimal import Decimal

import pytest

from rings.models import Team
from tests.judging.providers.shapes import openai
from tests.support.driving import make_ring
from tests.support.server import FakeServer, Reply
from tournaments.models import Run, Usage

TALK = "USER: Which plan?\nASSISTANT: The third."


def say(*texts, roles=("user",)):
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=True)]


def open_webui(task, key, after=""):
    return (
        f"### Task:\n{task}\n### Guidelines:\n- Keep it short.\n### Output:\n"
        f'As JSON: {{ "{key}": "…" }}\n'
        f"### Chat History:\n<chat_history>\n{TALK}\n</chat_history>{after}"
    )


TITLE = open_webui("Generate a concise title for what follows.", "title")
LIBRECHAT = f"Please generate a concise, 5-word-or-less title.\n\n{TALK}\n\n||>Title:"
AIDER = "You are an expert programmer who writes one-line Git commit messages."
CHORES = [
    ("title", say(TITLE)),
    ("title", say(open_webui("Generate a concise, 3-5 word title with a symbol.", "title"))),
    ("tags", say(open_webui("Generate 1-3 broad tags for what follows.", "tags"))),
    ("follow-ups", say(open_webui("Predict 3-5 next messages.", "follow_ups"))),
    ("follow-ups", say(open_webui("Suggest 3-5 next questions.", "follow_ups"))),
    ("search queries", say(open_webui("Analyze the chat history for searches.", "queries", "\n"))),
    ("title", say(LIBRECHAT, roles=["system"])),
    ("title", say(f"Provide a concise, 5-word-or-less title.\n\nConversation:\n{TALK}")),
    ("title", say(f"Given the following... please reply with a title of few words.\n\n{TALK}")),
    ("commit message", say(AIDER, "# Diffs:\n+1", roles=["system", "user"])),
]
QUESTIONS = [
    {"messages": say("Generate a concise title for my thesis on tides.")},
    {"messages": say("### Task:\nGenerate a concise title for our annual report.")},
    {"messages": say(f"Is this a good prompt?\n\n{TITLE}")},
    {"messages": say(f"{TITLE}\n\nIs this a good prompt?")},
    {"messages": say(f"{LIBRECHAT}\n\nWhy does my client send this?")},
    {"messages": say(AIDER)},
    {"messages": say(open_webui("Say who is right in this quarrel.", "title"))},
    {"messages": say("Find the flaws in each prompt.", TITLE, roles=["system", "user"])},
    {"messages": say(TITLE, "Plans", "Why that one?", roles=["user", "assistant", "user"])},
    {"messages": say(TITLE), "tools": [{"type": "function"}]},
    {"messages": say(TITLE), "verdion": {"depth": "quick"}},
]


@pytest.fixture
def provider(ada):
    with FakeServer() as server:
        server.play(
            openai('{"title": "Plans"}', usage={"prompt_tokens": 900, "completion_tokens": 100})
        )
        neurons = {
            name: {"provider": "p", "model": name, "input_price": price, "output_price": price}
            for name, price in {"dear": 9, "cheap": 1, "middling": 3}.items()
        }
        providers = {"p": {"api": "openai", "base_url": server.url}}
        rings = {"models": {"seats": [*neurons]}}
        make_ring({"providers": providers, "neurons": neurons, "rings": rings})
        yield server


def test_housekeeping_is_one_charged_call_to_the_cheapest_seat_and_says_so(ask, provider, ada):
    for number, (name, messages) in enumerate(CHORES, 1):
        done = ask(model="models", messages=messages).completion()
        message = done.choices[0].message
        assert (message.content, done.verdion["housekeeping"]) == ('{"title": "Plans"}', name)
        assert "cheap answered it alone" in message.reasoning_content
        assert [request.body["model"] for request in provider.requests] == ["cheap"] * number
    used = Usage.objects.get()
    assert (used.calls, used.cost) == (len(CHORES), Decimal("0.001") * len(CHORES))
    assert used.member == ada.user.email and not Run.objects.exists()


def test_a_real_question_gets_a_run_however_like_housekeeping_it_looks(ask):
    runs = {ask(stream=True, **given).run for given in QUESTIONS}
    assert len(runs) == len(QUESTIONS)


def test_it_can_be_streamed_and_held_to_a_schema(ask, provider):
    chunks = ask(model="models", messages=say(TITLE), stream=True).chunks()
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == '{"title": "Plans"}'
    form = {"type": "json_schema", "json_schema": {"schema": {"required": ["name"]}}}
    error = ask(model="models", messages=say(TITLE), response_format=form).json()["error"]
    assert "'name' is a required property" in error["message"]


def test_a_failure_is_not_tried_again_and_the_teams_cap_holds(ask, provider):
    ask(model="models", messages=say(TITLE)).completion()
    provider.play(Reply({"error": {"message": "Overloaded"}}, 500))
    failed = ask(model="models", messages=say(TITLE))
    assert "Overloaded" in failed.json()["error"]["message"] and failed.status == 424
    Usage.objects.update(cost=5)
    Team.objects.update(cap_usd=5)
    assert "its cap" in ask(model="models", messages=say(TITLE)).json()["error"]["message"]
    assert len(provider.requests) == 2


def test_without_a_model_one_program_is_asked_and_may_decline(ask, panel):
    assert ask(messages=say(TITLE)).completion().choices[0].message.content == "Plan 0"
    panel.on("submit", Reply("", 501))
    assert ask(messages=say(TITLE)).completion().choices[0].message.content == "{}"
    assert len(panel.asked()) == 2 and not Run.objects.exists()
