"""Chat requests to the real ASGI application, while the test itself does the run's work."""

import asyncio
import json
import threading
from queue import SimpleQueue

import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from rings.security.api_tokens import make_token
from tests.support.driving import drain
from tests.support.visitors import member
from tournaments.models import Run
from verdion_site.api.chat import callers, waiting
from verdion_site.asgi import application

QUESTION = {"model": "panel", "messages": [{"role": "user", "content": "Which plan?"}]}


class Exchange:
    def __init__(self, loop, token, body, headers, route):
        self.loop, self.inbox, self.sent, self.events = loop, asyncio.Queue(), SimpleQueue(), []
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.inbox.put_nowait({"type": "http.request", "body": content})
        headers = {"host": "localhost", "authorization": f"Bearer {token}", **headers}
        scope = {"type": "http", "method": "POST", "path": f"/api/v1/{route}"}
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]

        async def send(message):
            self.sent.put(message)

        self.done = asyncio.run_coroutine_threadsafe(application(scope, self.inbox.get, send), loop)
        self.status = None

    def next(self):
        if not self.status:
            start = self.sent.get(timeout=30)
            self.status = start["status"]
            self.headers = {name.decode().lower(): v.decode() for name, v in start["headers"]}
        self.events.append(self.sent.get(timeout=30).get("body", b"").decode())
        return self.events[-1]

    @property
    def run(self):
        """Of a stream, whose first chunk names it."""
        first = json.loads((self.events or [self.next()])[0].removeprefix("data: "))
        return Run.objects.get(code=first["id"].removeprefix("chatcmpl-"))

    def hang_up(self):
        self.loop.call_soon_threadsafe(self.inbox.put_nowait, {"type": "http.disconnect"})
        self.done.result(30)

    def finish(self):
        while not self.done.done():
            for run in Run.objects.filter(status="running", parent=None):
                drain(run)
            threading.Event().wait(0.01)
        self.done.result()
        while not self.sent.empty():
            self.next()
        return self

    def json(self):
        return json.loads("".join(self.finish().events))

    def completion(self):
        return ChatCompletion.model_validate(self.json(), strict=True)

    def data(self):
        *events, last = (e for e in self.finish().events if e and e[0] != ":")
        assert last == "data: [DONE]\n\n"
        return [json.loads(event.removeprefix("data: ")) for event in events]

    def chunks(self):
        return [ChatCompletionChunk.model_validate(each, strict=True) for each in self.data()]


@pytest.fixture
def ada(ring):
    return member("ada")


@pytest.fixture
def ask(ada, monkeypatch):
    monkeypatch.setattr(waiting, "PACE_SECONDS", 0.01)
    monkeypatch.setattr(callers, "BEAT_SECONDS", 0.05)
    loop, own, made = asyncio.new_event_loop(), make_token(ada.membership, "Chat"), []
    (thread := threading.Thread(target=loop.run_forever)).start()

    def ask(raw=None, token=own, headers=None, route="chat/completions", **given):
        made.append(Exchange(loop, token, raw or QUESTION | given, headers or {}, route))
        return made[-1]

    yield ask
    for each in made:
        each.hang_up()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
