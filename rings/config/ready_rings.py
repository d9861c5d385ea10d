"""Rings for the jobs that teams bring, seated with whatever models a team has connected."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import yaml

from rings.config.ring_changes import save_ring
from rings.config.roster import Roster
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Ring, Team


@dataclass(frozen=True)
class ReadyRing:
    name: str
    title: str
    purpose: str
    criteria: str
    biases: list[str]
    # The example.
    task: str
    options: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    answer_form: str = "open"

    @property
    def example(self) -> str:
        """As one text, which is all that the Ask page fills in."""
        options = "\n".join(f"- {option}" for option in self.options)
        attached = (f"{name}:\n\n```\n{text}```" for name, text in self.files.items())
        return "\n\n".join(filter(None, [self.task.strip(), options, *attached]))

    def ring_for(self, team: Team) -> Ring:
        """Not stored."""
        about = {"purpose": self.purpose, "criteria": self.criteria, "example": self.example}
        return Ring(
            team=team, name=self.name, ready=self.name, answer_form=self.answer_form, **about
        )


@cache
def ready_rings() -> dict[str, ReadyRing]:
    listed = yaml.safe_load((files("rings.config") / "ready_rings.yaml").read_bytes())
    return {name: ReadyRing(name, **given) for name, given in listed.items()}


def add_ready_ring(team: Team, ready: ReadyRing) -> Ring:
    """A team gets each once, so a second click makes no second Ring."""
    with writing(locks.team(team.pk)):
        if known := team.ring_set.filter(ready=ready.name).first():
            return known
        if not (seats := Roster(team).seats_for(ready.biases)):
            raise BadInput("A ready Ring needs a model to seat. Connect one first.")
        ring = ready.ring_for(team)
        ring.name = team.free_name(ring.name)
        save_ring(ring, seats)
    return ring
