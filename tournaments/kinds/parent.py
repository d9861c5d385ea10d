"""Runs that lead others by pure rules: from the children that the rules want, to their rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

from tournaments.files import snapshots
from tournaments.intake.new_runs import panel_of, spawn
from tournaments.kinds.registry import Kind
from tournaments.models import Run
from tournaments.protocol.children import Child, Nursery
from tournaments.protocol.replies import Json
from tournaments.reports.report import refuse_damaged
from tournaments.scheduler.stored_runs import pack, pack_facts, unpack


class Led(Protocol):
    @property
    def children(self) -> Nursery: ...


class Leading(Kind):
    leads = True

    def play(self, record: Json, replies: Mapping[str, Json]) -> Led:
        """`record` has the `spec`, the `subject`, and whatever `self.record` gives."""
        raise NotImplementedError

    def replayed(self, state: Any, record: Json) -> Json:
        """Gives the part of the report that follows from the children."""
        raise NotImplementedError

    def progress(self, run: Run, state: Any) -> Json:
        raise NotImplementedError

    def dump_state(self, state: Any) -> Json:
        """Gives as much of a state as pages need once the run has ended."""
        raise NotImplementedError

    def load_state(self, run: Run, outcome: Json) -> Any:
        raise NotImplementedError

    def facts(self, run: Run, state: Any, has_result: bool) -> Json:
        """Gives what the state says for the report.

        The run may have ended since its row was read, and a report must be of one moment. So the
        state's result counts only with `has_result`.
        """
        raise NotImplementedError

    def state(self, run: Run) -> Any:
        refuse_damaged(run)
        if run.outcome is None:
            return self.play_afresh(run)
        return self.load_state(run, unpack(run, run.outcome))

    def play_afresh(self, run: Run) -> Any:
        record = {"spec": run.frozen_spec, "subject": run.subject, **self.record(run)}
        return self.play(record, replies_to(run))

    def step(self, run: Run) -> Json:
        while True:
            state = self.play_afresh(run)
            started = set(Run.objects.filter(parent=run.pk).values_list("key", flat=True))
            fresh = [_start(run, c) for c in state.children.wanted if c.key not in started]
            if not any(child.ended for child in fresh):
                break
        fields = self.progress(run, state)
        if "reply" in fields:
            fields |= self._store(run, state, fields["reply"], has_result=True)
        return fields

    def conclude(self, run: Run) -> Json:
        return self._store(run, self.play_afresh(run), run.reply, has_result=bool(run.result))

    def _store(self, run: Run, state: Any, reply: Json | None, has_result: bool) -> Json:
        facts = pack_facts(run, self.facts(run, state, has_result), reply)
        return {"outcome": pack(run, self.dump_state(state)), "facts": facts}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        state = self.play(record, children)
        # Each child has to have been asked just what the rules ask of it.
        task = record["task"]
        whole = {
            name: task.get(name) for name in ("options", "check", "check_is_hidden", "tolerance")
        }
        asked = {
            child.key: {
                "task": {
                    "text": task["text"],
                    "criteria": task["criteria"],
                    "context": child.context,
                }
                | (whole if child.chooses else {}),
                "subject": child.subject,
                "spec": child.spec | {"seed": child.seed(record["spec"]["seed"])},
            }
            for child in state.children.asked
        }
        return {
            "report": self.replayed(state, record),
            "children": asked,
            "ended": not state.children.wanted,
        }


def replies_to(parent: Run) -> dict[str, Json]:
    ended = Run.objects.filter(parent=parent.pk, reply__isnull=False).values_list("key", "reply")
    return {key: reply for key, reply in ended if reply}


def _start(parent: Run, child: Child) -> Run:
    panel = panel_of(parent, child.panel)
    spec = panel.spec | child.spec
    if not child.guests:
        spec["seats"] = [seat for seat in spec["seats"] if seat["name"] not in panel.guests]
    if child.seat:
        spec["seats"] = [seat for seat in spec["seats"] if seat["name"] == child.seat]
    elif child.kind != panel.kind:  # a poll of the Ring's judges
        spec["seats"] = [
            s | {"submits": False} for s in spec["seats"] if s["judges"] and s["weight"]
        ]
    task = parent.task.again(**child.context)
    task.files = snapshots.handed_on(parent, task.files)
    task.answer_form = child.answer_form
    if not child.chooses:
        task.for_a_part()
    panel = panel.model_copy(update={"kind": child.kind, "spec": spec})
    return spawn(parent, child.key, panel, task, child.seed(parent.seed), subject=child.subject)
