"""The runs that a parent's rules ask for. A child's result is its parent's reply."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from tournaments.protocol.sealed.replies import Json


@dataclass(frozen=True)
class Child:
    key: str
    kind: str
    panel: str
    context: Json = field(default_factory=dict)  # for its neurons
    subject: Json = field(default_factory=dict)
    spec: Json = field(default_factory=dict)  # in place of its panel's own
    seat: str = ""  # if only one is to be asked
    answer_form: str = "open"
    guests: bool = True
    chooses: bool = False  # It gives the answer, so the task's options and check are for it.

    def seed(self, parents: int) -> int:
        mixed = blake2b(f"{parents}|{self.key}".encode(), digest_size=6).digest()
        return int.from_bytes(mixed)


class Nursery:
    """Looks children's replies up, and keeps every child that has been asked for."""

    def __init__(self, replies: Mapping[str, Json]) -> None:
        self.replies = replies
        self.asked: list[Child] = []

    def ask(self, child: Child) -> Json | None:
        self.asked.append(child)
        return self.replies.get(child.key)

    @property
    def wanted(self) -> list[Child]:
        return [child for child in self.asked if child.key not in self.replies]

    def heard(self) -> list[Json]:
        return [self.replies[child.key] for child in self.asked if child.key in self.replies]
