"""Models whose first drafts are streamed as a test dictates. They then agree on the last one's."""

import json
import re
from queue import Empty, SimpleQueue

from tests.judging.providers.shapes import openai

END, BREAK = object(), object()


class Writers:
    def __init__(self, server, seats=("ann", "bob", "cy")):
        self.server, self.seats = server, list(seats)
        self._pieces = {seat: SimpleQueue() for seat in seats}
        server.play(self._answer)

    def ring_file(self):
        return {
            "providers": {"p": {"api": "openai", "base_url": self.server.url}},
            "neurons": {seat: {"provider": "p", "model": f"m-{seat}"} for seat in self.seats},
            "rings": {"writers": {"seats": self.seats, "combine": False}},
        }

    def write(self, seat, *pieces):
        """Each is a text, END for a proper end, or BREAK to hang up."""
        for piece in pieces:
            self._pieces[seat].put(piece)

    def _answer(self, handler):
        body = handler.received.body
        sent = json.dumps(body["messages"])
        if "You are a judge" in sent:
            first, second = re.findall(r"Plan (\d)", sent)[-2:]
            return openai(json.dumps({"verdict": "@1" if first > second else "@2"}))
        if "Map them" in sent:
            return openai('{"points": []}')
        if "ACTION:" in sent:
            return openai("ACTION: keep")
        return self._stream(handler, self._pieces[body["model"].removeprefix("m-")])

    def _stream(self, handler, pieces):
        def send(text, finish=None):
            frame = {"choices": [{"delta": {"content": text}, "finish_reason": finish}]}
            handler.wfile.write(f"data: {json.dumps(frame)}\n\n".encode())

        handler.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")
        while not self.server.closing.is_set():
            try:
                piece = pieces.get(timeout=0.1)
            except Empty:
                piece = ""
            if piece is BREAK:
                return
            if piece is END:
                send("", "stop")
                handler.wfile.write(b"data: [DONE]\n\n")
                return
            send(piece)
