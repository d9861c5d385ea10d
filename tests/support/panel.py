"""Four scripted `http` neurons. Left alone, they agree that dee's plan is the best."""

import threading
from collections import defaultdict

from tests.support.server import Reply

SEATS = ["ann", "bob", "cy", "dee"]
BEST = "Plan 3"


def draft(seat, request):
    return {"text": f"Plan {SEATS.index(seat)}"}


def higher_text(seat, request):
    a, b = request["a"]["text"], request["b"]["text"]
    return {"verdict": "a" if a > b else "b", "explanation": f"{max(a, b)} goes further."}


def keep(seat, request):
    return {"action": "keep"}


def one_camp(seat, request):
    labels = [each["label"] for each in request["solutions"]]
    return {"points": [], "camps": [{"labels": labels, "conclusion": "Make a plan"}]}


def agreeing(seat, request):
    return higher_text(seat, request) | {"same": True}


def first_shown(seat, request):
    return {"verdict": "a"}


def down(seat, request):
    return Reply("The disk is full", 500)


class Panel:
    def __init__(self, server):
        self.server = server
        self._scripts = {}
        self._holds = defaultdict(list)
        self.mend()
        server.play(self.answer)
        server.keeps_connections = True

    def mend(self):
        for kind, script in ("submit", draft), ("judge", higher_text), ("revise", keep):
            self.on(kind, script)
        self.on("frame", {"text": "Mind the dissent."})
        self.on("review", {"accept": True})
        for kind in "combine", "map":
            self.on(kind, Reply("", 501))

    def agree(self):
        """From now on the drafts are one camp, and the judges prefer the combined "Plan 4"."""
        self.on("map", one_camp)
        self.on("combine", {"text": "Plan 4"})
        self.on("judge", agreeing)

    def on(self, kind, *replies, seats=SEATS):
        """Answer with these in turn, then repeat the last. A function gets seat and request."""
        for seat in seats:
            self._scripts[seat, kind] = list(replies)

    def hold(self, kind):
        """Calls of this kind wait until the event is set."""
        self._holds[kind].append(release := threading.Event())
        return release

    def asked(self, kind=None, seat=None):
        return [
            request.body
            for request in self.server.requests
            if kind in (None, request.body["kind"]) and seat in (None, request.path[1:])
        ]

    def ring_file(self, neuron=None, **rules):
        neurons = {s: {"kind": "http", "url": f"{self.server.url}/{s}"} for s in SEATS}
        return {
            "neurons": {seat: given | (neuron or {}) for seat, given in neurons.items()},
            "rings": {"panel": {"seats": SEATS, **rules}},
        }

    def answer(self, handler):
        seat, request = handler.received.path[1:], handler.received.body
        for release in list(self._holds[request["kind"]]):
            while not (release.wait(0.05) or self.server.closing.is_set()):
                pass
        script = self._scripts[seat, request["kind"]]
        reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(seat, request) if callable(reply) else reply
