"""A seeded Ring whose replies depend only on what each neuron is shown."""

import json
import random
from hashlib import blake2b

from tournaments.protocol.phrases import say
from tournaments.protocol.replies import (
    Ballot,
    Draft,
    Examination,
    Framing,
    Gap,
    Pooling,
    Reading,
    Review,
    Revision,
    Subtask,
    dump_reply,
)
from tournaments.scheduler.assignments import played
from tournaments.scheduler.stored_runs import replies_of
from tournaments.text.phrasebook import worded

GARBLED = "That was no JSON."


class Script:
    def __init__(self, seed):
        self.seed, dice = seed, random.Random(f"ring {seed}")
        self.seats = [f"n{number}" for number in range(dice.choice([3, 3, 3, 4, 5]))]
        self.person = dice.random() < 0.2 and "ada"
        self.slots = [dice.randint(1, 4) for _ in range(2)]
        self.noise = dice.choice([0, 60, 200])  # of 256 ballots, those that are guesses
        self.flow = {3: "stacks", 7: "stacks", 11: "clusters"}.get(seed % 20)
        if self.flow:  # Small and mostly agreed, or few would get past their first step.
            self.seats, self.noise = self.seats[:3], self.noise // 4
        self.rules = {"self_judging": dice.choice(["blind", "blind", "recused"])}
        self.form = "findings" if seed % 10 == 7 or seed % 20 in (2, 14) else "open"
        self.likeness = dice.choice([25, 220, 250])  # of 256 pairs, those that are called the same

    def ring_file(self):
        providers = {
            f"p{n}": {"api": "ollama", "max_concurrency": slots}
            for n, slots in enumerate(self.slots)
        }
        neurons = {s: {"provider": f"p{n % 2}", "model": s} for n, s in enumerate(self.seats)}
        if self.person:
            neurons[self.person] = {"kind": "human", "email": "ada@example.com"}
        rules = self.rules if len(neurons) >= 5 else {}
        ring = {"seats": list(neurons), **rules}
        document = {"providers": providers, "neurons": neurons, "rings": {"storm": ring}}
        members = [{"ring": "storm", "topics": "any"}]
        flows = {
            "stacks": {"steps": ["storm"] * 2},
            "clusters": {"planner": "storm", "synthesis": "storm", "members": members},
        }
        if self.flow:
            document[self.flow] = {"flow": flows[self.flow] | {"returns": 1, "budget_usd": 100}}
        return document

    def reply(self, seat, work, brief):
        shown = [brief[role]["text"] for role in ("a", "b", "own", "leader") if role in brief]
        lot = self._lot(seat, work, shown, brief["context"].get("insights"))
        planning = "planning" in brief["context"]
        if work in ("pool", "examine"):
            return self._on_findings(seat, work, brief["findings"])
        if work == "submit" and self.form == "findings" and not planning:
            found = [f"P{n} by {seat}" for n in range(5) if lot[n] < 100]
            severity = "high" if lot[5] < 100 else "low"
            findings = [{"statement": each, "severity": severity} for each in found]
            return Draft(text=f"Review {lot[0] % 2}", findings=findings)
        if work == "submit":
            topic = "unknown" if lot[1] < 30 else "any"
            plan = [Subtask(id=n, task="Part", topic=topic) for n in "12"] if planning else []
            return Draft(text=f"Plan {lot[0] % (2 if self.flow else 6)}", plan=plan)
        if work == "combine":
            return Draft(text=f"{brief['solution']['text']}, and more {lot[0]}")
        if work == "map":
            quotes = [{"label": each["label"], "quote": "Plan"} for each in brief["solutions"]]
            labels = [each["label"] for each in quotes]
            cut = (len(labels), len(labels), 2, 1)[self._lot("camps", labels)[0] % 4]
            camps = [{"labels": labels[:cut]}, {"labels": labels[cut:]}]
            return Reading(points=[{"statement": "There is a plan.", "for": quotes}], camps=camps)
        if work == "frame":
            occasion = [name in brief["context"] for name in ("refusals", "rejection")]
            return Framing(text=f"Note {self._lot(seat, occasion)[0]}")
        if work == "review":
            return Review(accept=self._lot(seat, brief["handoff"]["framing"])[0] > 100)
        if work == "revise":
            if seat == self.person and "challenge" not in brief["context"]:
                return Gap(gap="declined", cause=say("does_not_revise"))
            action = ("keep", "keep", "back", "revise")[lot[0] % (3 if planning else 4)]
            if "challenge" in brief["context"] and lot[2] < 128 and not planning:
                action = "revise"
            text = f"Plan {lot[1]}" if action == "revise" else ""
            return Revision(action=action, text=text, rebuttal=f"Rebuttal {lot[3]}")
        if lot[0] < 6 and seat != self.person:
            return Gap(gap="spoiled", cause=GARBLED)
        better = "a" if self._lot(shown[0]) > self._lot(shown[1]) else "b"
        guess = ("a", "b", "a", "b", "tie", "neither")[lot[1] % 6]
        return Ballot(
            verdict=guess if lot[2] < self.noise else better,
            same=self._lot(sorted(shown))[0] < self.likeness,
            insight=f"Insight {lot[3] % 4}",
            objection=f"Objection {lot[4]}" if lot[4] < 12 else "",
        )

    def _on_findings(self, seat, work, findings):
        if seat != self.person and self._lot(seat, work)[0] < 30:
            return Gap(gap="spoiled", cause=GARBLED)
        if work == "pool":
            ids = [[f["id"] for f in findings if f["statement"][1] == n] for n in "01234"]
            return Pooling(groups=ids)
        verdicts = ("holds", "holds", "wrong", "wrong", "minor", "unsure")
        lots = {f["id"]: self._lot(seat, f["statement"], "reasons" in f)[0] for f in findings}
        said = [{"id": id_, "verdict": verdicts[n % 6], "reason": "So"} for id_, n in lots.items()]
        return Examination(verdicts=said)

    def other_reply(self, work):
        return {
            "submit": Draft(text="Something else"),
            "revise": Revision(action="revise", text="Something else"),
            "judge": Ballot(verdict="neither", explanation="Something else"),
            "combine": Draft(text="Something else"),
            "map": Reading(points=()),
            "pool": Pooling(groups=()),
            "examine": Examination(verdicts=()),
            "frame": Framing(text="Something else"),
            "review": Review(accept=False, reason="Something else"),
        }[work]

    def twin(self, run):
        """The run with no fault, and no scheduler either: its view and its replies.

        A run never pauses for optional work, so there a failure stays the gap that it became.
        """
        replies = {
            key: reply
            for key, reply in replies_of(run).items()
            if isinstance(reply, Gap) and reply.gap == "absent"
            if run.engine.is_optional(run.spec, key, {})
        }
        while (state := played(run, replies)).wanted:
            for want in state.wanted:
                brief = worded(want.brief())
                brief["context"] = worded(run.task.context) | brief["context"]
                replies[want.key] = self.reply(want.seat, want.work, brief)
        return state.view, {key: dump_reply(reply) for key, reply in replies.items()}

    def _lot(self, *key):
        return blake2b(json.dumps([self.seed, key]).encode(), digest_size=8).digest()
