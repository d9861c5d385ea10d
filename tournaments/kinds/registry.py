"""What differs between kinds of run. Each kind registers itself when the app is ready.

A run either seats neurons and wants assignments, or leads other runs and wants children.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import ClassVar

from tournaments.models import Run
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json
from tournaments.reports.shape import Report

KINDS: dict[str, Kind] = {}


class Kind:
    name: ClassVar[str]
    leads: ClassVar[bool] = False
    unchecked: ClassVar[
        tuple[str, ...]
    ] = ()  # keys that other kinds can replay, and this one cannot

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            KINDS[cls.name] = cls()

    def step(self, run: Run) -> Json:
        """Asks for what is wanted next. Returns the run's new fields.

        With `reply` among them it is over, and they include those that `conclude` would give.
        """
        raise NotImplementedError

    def conclude(self, run: Run) -> Json:
        """Returns the fields from which the run is opened once it has ended: see `stored_runs`."""
        raise NotImplementedError

    def finished(self, run: Run) -> None:
        """Acts on the result, in the transaction that ends the run."""

    def view(self, run: Run) -> View:
        return View()

    def report(self, run: Run, blind: bool) -> Json:
        """Gives this kind's part of the report: its facts, and its headlines."""
        raise NotImplementedError

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        """Yields what the readable report says of this kind's course, after the brief."""
        return iter(())

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        """Yields what a command prints of the run, after the brief."""
        return iter(())

    def record(self, run: Run) -> Json:
        """Gives this kind's part of the export."""
        return {}

    def adopted(self, run: Run) -> dict[str, Run]:
        """Finds the runs of their own that stand in for children, by key."""
        return {}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        """Gives what follows from a record: its `report`, whether it has `ended`, and maybe its
        `view` and what its `children` were asked. `children` has their replayed reports.
        """
        raise NotImplementedError


def kind_of(run: Run) -> Kind:
    return KINDS[run.kind]
