"""Streamed replies: whole, broken, stalled and called off."""

import json
import random
import threading

import pytest

from judging import transport, watchdog
from judging.failures import Failure
from judging.providers import Exchange, streams
from judging.providers.frames import Frames
from tests.judging.providers.shapes import ALL, KEY, ask, damaged, failure_of, gemini, kind, ollama

HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n"
CHUNKED = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n"
PIECE = {
    "openai": lambda text: {"choices": [{"delta": {"content": text}}]},
    "responses": lambda text: {"type": "response.output_text.delta", "delta": text},
    "anthropic": lambda text: {"type": "content_block_delta", "delta": {"text": text}},
    "gemini": lambda text: gemini(text, None),
    "ollama": lambda text: {"message": {"content": text}, "done": False},
}
ENDING = {
    "openai": [{"choices": [{"delta": {}, "finish_reason": "stop"}]}, "[DONE]"],
    "responses": [{"type": "response.completed", "response": {"status": "completed"}}],
    "anthropic": [{"delta": {"stop_reason": "end_turn"}}, {"type": "message_stop"}],
    "gemini": [gemini("")],
    "ollama": [ollama("")],
}


def wire(api, *frames):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in frames)
    return "".join(f"{x}\n" if api == "ollama" else f"data: {x}\n\n" for x in lines).encode()


def pieces(api, *texts):
    return wire(api, *map(PIECE[api], texts))


def whole(api, *texts):
    return pieces(api, *texts) + wire(api, *ENDING[api])


def in_steps(*steps, then=None):
    """A step is bytes, seconds to wait, or an event to wait for. `then` is repeated for ever."""

    def reply(handler):
        for step in (HEAD, *steps):
            if isinstance(step, bytes):
                handler.wfile.write(step)
            elif isinstance(step, float):
                handler.server.closing.wait(step)
            else:
                step.wait(20)
        while then is not None and not handler.server.closing.wait(0.01):
            handler.wfile.write(then)

    return reply


@pytest.mark.parametrize("api", ALL)
def test_the_caller_hears_the_text_so_far(server, api, monkeypatch):
    monkeypatch.setattr(streams, "_TELL_SECONDS", 0)
    heard, arrived = [], {"Hel": threading.Event(), "Hello": threading.Event()}

    def hear(text):
        heard.append(text)
        arrived.get(text, threading.Event()).set()

    first, second = pieces(api, "Hel"), pieces(api, "lo")
    server.play(in_steps(first, arrived["Hel"], second, arrived["Hello"], whole(api, "!")))
    exchange = Exchange()
    assert ask(server, api, exchange, on_text=hear) == "Hello!"
    assert heard[:2] == ["Hel", "Hello"]
    server.play(exchange.response)  # The record has the shape of a plain reply.
    assert ask(server, api) == "Hello!"


@pytest.mark.parametrize("api", ALL)
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_plain_json_is_an_answer_to_a_streamed_request(server, api, indent):
    server.play(json.dumps(ALL[api](), indent=indent))
    assert ask(server, api, on_text=pytest.fail) == "Hello"


@pytest.mark.parametrize("api", ALL)
def test_streaming_can_be_turned_off(server, api):
    server.play(ALL[api]())
    assert ask(server, api, provider={"stream": False}) == "Hello"
    assert not server.requests[0].body.get("stream") and "stream" not in server.requests[0].path


@pytest.mark.parametrize("api", ALL)
def test_a_stream_that_is_cut_anywhere_gives_all_of_its_text_or_a_retry(server, api):
    sent = whole(api, "Hel", "lo")
    for size in range(0, len(sent), 7):
        server.play(sent[:size])
        try:
            assert ask(server, api) == "Hello" and size > len(pieces(api, "Hel", "lo"))
        except Failure as failure:
            assert kind(failure) in ("retry", "busy")


@pytest.mark.parametrize("api", ALL)
def test_a_broken_connection_is_retried_and_what_came_is_recorded(server, api):
    def break_off(handler):
        sent = pieces(api, "Half")
        handler.wfile.write(CHUNKED + b"%x\r\n%s\r\n" % (len(sent), sent))

    server.play(break_off)
    assert kind(failure_of(ask, server, api, exchange := Exchange())) == "retry"
    assert "Half" in exchange.response


@pytest.mark.parametrize("api", ALL)
def test_a_frame_that_cannot_be_read_spoils_the_reply(server, api):
    server.play(pieces(api, "Do ") + wire(api, '{"not": ') + whole(api, "sell"))
    assert kind(failure_of(ask, server, api)) == "retry"


@pytest.mark.parametrize("api", ALL)
def test_a_stall_is_retried_though_keep_alives_go_on(server, api):
    server.play(in_steps(pieces(api, "Half"), then=b"\n" + pieces(api, "")))
    failure = failure_of(ask, server, api, idle_seconds=0.1)
    assert kind(failure) == "retry" and "stalled" in str(failure)


def test_reading_and_thinking_in_silence_are_no_stall(server):
    thought = wire("openai", {"choices": [{"delta": {"reasoning": "Hmm", "content": "\n"}}]})
    server.play(in_steps(0.25, thought, 0.25, whole("openai", "Hello")))
    assert ask(server, "openai", idle_seconds=0.1).strip() == "Hello"


def test_the_deadline_holds_while_words_keep_coming(server):
    server.play(in_steps(then=pieces("openai", "and ")))
    assert "within 0.2 seconds" in str(failure_of(ask, server, "openai", timeout=0.2))


def test_a_connection_that_stays_open_after_the_last_frame_loses_nothing(server, monkeypatch):
    monkeypatch.setattr(streams, "_CLOSING_SECONDS", 0.05)
    server.play(in_steps(whole("openai", "Hello"), then=b": ping\n\n"))
    assert ask(server, "openai", timeout=600) == "Hello"


def test_a_stream_is_hung_up_on_when_its_run_stops_waiting(server):
    server.play(in_steps(then=pieces("openai", "and ")))
    before = watchdog.unwanted.set(unwanted := threading.Event())
    try:
        with pytest.raises(watchdog.CalledOff):
            ask(server, "openai", on_text=lambda _: unwanted.set())
    finally:
        watchdog.unwanted.reset(before)


GOOGLE = json.dumps({"error": {"code": 503, "message": "Full"}}, indent=2).encode()
FAILED = {"status": "failed", "error": {"code": "bio_policy", "message": "Full"}}


@pytest.mark.parametrize(
    ("api", "fault", "expected"),
    [
        ("openai", {"error": {"message": "Full", "code": 429}}, "busy"),
        (
            "openai",
            {"choices": [{"finish_reason": "error", "error": {"message": "Full"}}]},
            "retry",
        ),
        ("openai", {"x_groq": {"error": "Full"}}, "retry"),
        ("openai", b'error: {"code": 400, "message": "Full"}\n\n', "permanent"),
        ("responses", {"type": "error", "code": "rate_limit_exceeded", "message": "Full"}, "busy"),
        ("responses", {"type": "response.failed", "response": FAILED}, "permanent"),
        ("anthropic", {"error": {"type": "overloaded_error", "message": "Full"}}, "busy"),
        ("gemini", GOOGLE, "busy"),
        ("ollama", {"error": "Full"}, "retry"),
    ],
)
def test_an_error_in_mid_stream(server, api, fault, expected):
    server.play(pieces(api, "Half") + (fault if isinstance(fault, bytes) else wire(api, fault)))
    failure = failure_of(ask, server, api)
    assert kind(failure) == expected and "Full" in str(failure)


def test_a_broken_stream_is_counted_as_far_as_it_says(server):
    start = {"message": {"usage": {"input_tokens": 9, "output_tokens": 1}}}
    server.play(in_steps(wire("anthropic", start) + pieces("anthropic", "Half"), then=b""))
    failure_of(ask, server, "anthropic", exchange := Exchange(), idle_seconds=0.05)
    assert (exchange.input_tokens, exchange.output_tokens) == (9, 1)


def test_the_ways_of_other_servers(server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
    frames = [
        {"choices": [], "prompt_filter_results": []},  # Azure
        PIECE["openai"]([thinking, {"type": "text", "text": "Hel"}]),  # Mistral
        PIECE["openai"]("lo \ud83d"),
        PIECE["openai"]("\ude00"),
        "ping",
        {"choices": [{"finish_reason": "eos"}], "x_groq": {"usage": {"prompt_tokens": 7}}},
    ]
    server.play(b": OPENROUTER PROCESSING\n\n:\n\n" + wire("openai", *frames))
    assert ask(server, "openai", exchange := Exchange()) == "Hello 😀"
    assert exchange.input_tokens == 7


def test_frames_do_not_depend_on_where_the_bytes_are_divided():
    sent = (
        '\ufeffevent: a\r\ndata: {"t": "é\u2028\x85"}\r\n\r\n: note\n'
        'data:{"t":\ndata: 2}\n\ndata: {"t": 3}\ndata: {"t": 4}'
    ).encode()
    dice = random.Random(1)
    for _ in range(200):
        frames, cuts = Frames(), sorted(dice.sample(range(len(sent)), 12))
        chunks = [sent[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        read = [frame for chunk in chunks for frame in frames.read(chunk)] + [*frames.finish()]
        assert [frame["t"] for frame in read] == ["é\u2028\x85", 2, 3, 4]


def test_neither_a_key_nor_half_of_one_is_heard(server):
    heard, arrived = [], threading.Event()
    server.play(in_steps(pieces("openai", f"{KEY} and {KEY[:20]}"), arrived, whole("openai", "")))
    ask(server, "openai", on_text=lambda text: (heard.append(text), arrived.set()))
    assert heard[0] == "[hidden] and "


def test_the_size_limit_is_on_the_text_and_not_on_its_frames(server, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 1000)
    server.play(whole("openai", *"a" * 900), whole("openai", *"a" * 1100), b"data: " + b"a" * 1100)
    assert len(ask(server, "openai")) == 900
    for _ in range(2):
        assert "is larger than" in str(failure_of(ask, server, "openai"))


@pytest.mark.parametrize("api", ALL)
def test_a_malformed_frame_raises_nothing_but_failure(server, api):
    for frame in (each for good in (PIECE[api]("a"), ENDING[api][0]) for each in damaged(good)):
        server.play(wire(api, json.dumps(frame)) + whole(api, "b"))
        try:
            assert ask(server, api).strip()
        except Failure as failure:
            assert str(failure)
