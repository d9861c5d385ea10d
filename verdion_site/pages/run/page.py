"""A run as one viewer may see it. This is the only place where pages ask who is blind.

A part is a function from the page to some names for its templates, and `fill` gathers them. The
page of someone who is blind leaves out every part that is not marked `blind_too`, and gives the
marked ones a view with no author or ballot in it. So a new part is hidden until it says otherwise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

from tournaments.access import Access
from tournaments.blindness import blindfold, strip_causes
from tournaments.kinds.registry import kind_of
from tournaments.models import Run
from tournaments.people.awaited import Roll, roll_call
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json
from tournaments.scheduler.activity import Activity, activities
from tournaments.scheduler.stored_runs import view_of
from verdion_site.pages.run.excerpts import Excerpt, excerpt_run

T = TypeVar("T")
Shown = dict[str, Any]
Part = Callable[["RunPage"], Shown]

_EDITING = ("combine", "map")
_RIGHTS = (
    "address",
    "files_at",
    "user",
    "member",
    "invited",
    "sits",
    "reads_all",
    "steers",
    "owns",
)
_SAFE_PARTS: set[Part] = set()


def blind_too(part: Part) -> Part:
    """Marks a part from which nobody could tell who wrote what, or how anyone voted."""
    _SAFE_PARTS.add(part)
    return part


def page_for(access: Access) -> RunPage:
    return BlindPage(access) if access.blind else RunPage(access)


class RunPage:
    # Templates say why something is missing by this. They never hide anything by it.
    withholds = False
    # The states of a seat that go without saying.
    unsaid_states: tuple[str, ...] = ("done",)

    def __init__(self, access: Access) -> None:
        self.access, self.run = access, access.run
        self._read: dict[object, Any] = {}

    def fill(self, *parts: Part) -> Shown:
        """Gives a template's whole context."""
        shown = {
            "access": Excerpt(self.access, _RIGHTS),
            "run": self.run if self.access.reads_all else self._excerpt(),
            "withheld": self.withholds,
        }
        for part in parts:
            shown |= part(self)
        return shown

    def _excerpt(self) -> Excerpt:
        member, invited = bool(self.access.member), bool(self.access.invited)
        return excerpt_run(self.run, member=member, invited=invited, replies=not self.withholds)

    def remember(self, read: Callable[[Run], T]) -> T:
        """Reads something of the run once, for all of the parts that need it."""
        if read not in self._read:
            self._read[read] = read(self.run)
        return cast(T, self._read[read])

    @cached_property
    def view(self) -> View:
        view = view_of(self.run)
        self._strip(view)
        return view

    def _strip(self, view: View) -> None:
        if not self.access.member:
            strip_causes(view)

    def report(self) -> Json:
        """Gives the part of the report that belongs to the run's kind."""
        return kind_of(self.run).report(self.run, self.withholds)

    @property
    def option_names(self) -> dict[str, str]:
        """The names of options' files, by their texts."""
        task = self.run.task
        return dict(zip(task.options, task.option_names, strict=False))

    @property
    def seats(self) -> list[Activity]:
        """What each seat is doing now."""
        seats = self.remember(activities)
        return seats if self.access.member else [replace(each, cause="") for each in seats]

    @property
    def editing(self) -> str | None:
        """What an editor is at work on, whoever it is."""
        works = (each.work for each in self.remember(activities))
        return next((work for work in works if work in _EDITING), None)

    @property
    def shows_sources(self) -> bool:
        return True

    @property
    def veiled(self) -> bool:
        """Whether knowing who is asked for a ballot now would hint at who wrote for the match."""
        return False

    def call_roll(self) -> list[Roll]:
        """Lists the run's people, or those whom its parts await if it leads others."""
        run = self.run
        if not (run.people and kind_of(run).leads):
            return roll_call(run)
        parts = Run.objects.filter(root=run.family, assignments__state="awaited").distinct()
        return [each for part in parts.order_by("pk")[:10] for each in roll_call(part) if each.owes]

    @property
    def opens_parts(self) -> bool:
        """Whether the viewer can open every part of this run. A share link opens one page."""
        return bool(self.access.member or self.access.invited)

    def link_to(self, part: Run) -> str:
        return part.get_absolute_url() if self.opens_parts else ""


class BlindPage(RunPage):
    """The page of anyone with a seat, until the whole run has ended."""

    withholds = True
    unsaid_states = ("done", "waiting")

    def fill(self, *parts: Part) -> Shown:
        return super().fill(*(part for part in parts if part in _SAFE_PARTS))

    def _strip(self, view: View) -> None:
        blindfold(view)
        super()._strip(view)

    @property
    def option_names(self) -> dict[str, str]:
        return {}

    @property
    def seats(self) -> list[Activity]:
        return [
            Activity(each.seat, each.kind, each.detail) if self._tells(each) else each
            for each in super().seats
        ]

    def _tells(self, seat: Activity) -> bool:
        """Says whether what a seat is doing hints at what it wrote, or shows that it objected."""
        objected = self._hears_objections and seat.work == "revise" and seat.state != "failed"
        return objected or _hints_at_author(seat)

    @property
    def _hears_objections(self) -> bool:
        return self.view.phases[-1:] == ["challenge"]

    @property
    def shows_sources(self) -> bool:
        """Someone who is still to write alone does not see what the others are reading."""
        return bool(self.view.rounds)

    @property
    def veiled(self) -> bool:
        recusal = self.run.frozen_spec.get("self_judging") == "recused"
        open_ = (match for match in self.view.all_matches() if match.ending == "open")
        hinting = any(recusal or match.kind == "heat" for match in open_)
        return hinting or self._hears_objections or kind_of(self.run).leads

    def call_roll(self) -> list[Roll]:
        veiled = self.veiled
        return [
            Roll(each.person) if veiled else Roll(each.person, each.owes, each.due_at)
            for each in roll_call(self.run)
        ]

    @property
    def opens_parts(self) -> bool:
        return False


def _hints_at_author(seat: Activity) -> bool:
    """Authors are heard last on a match or step aside, and the editor usually wrote the winner."""
    being_heard = seat.work == "judge" and seat.state in ("queued", "working", "awaited")
    return being_heard or seat.work in _EDITING
