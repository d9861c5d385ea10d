"""What Home can be narrowed by, besides words."""

from __future__ import annotations

from typing import NamedTuple, get_args

from django.db.models import Q
from django.http import QueryDict

from rings.models import Team
from rings.text import id_in, storable
from tournaments.protocol.history import Grade
from tournaments.protocol.states import Verdict

_RESULTS = ("consensus", "rejection", "refusal", *get_args(Verdict))
_WITHOUT_RESULT = ("running", "paused", "cancelled")
NAMES = ("ring", "person", "result", "grade")


class Filter(NamedTuple):
    name: str
    label: str
    anything: str
    choices: dict[str, str]
    chosen: str


def read_filters(query: QueryDict) -> Q:
    """A value that no run can have matches none, so a list is never wider than it says."""
    ring, person, result, grade = (storable(query.get(name, "")) for name in NAMES)
    wanted = Q(ring_name=ring) if ring else Q()
    wanted &= Q(owner=id_in(person)) if person else Q()
    wanted &= Q(**{"status" if result in _WITHOUT_RESULT else "result": result}) if result else Q()
    return wanted & Q(grade=grade) if grade else wanted


def offer_filters(team: Team, query: QueryDict) -> list[Filter]:
    """Rings are offered by the names that runs have, since a Ring may be renamed or gone."""
    asked = team.run_set.filter(parent=None).values_list("ring_name", flat=True).distinct()
    people = {str(user.pk): str(user) for user in team.members.all()}
    offered = {
        "Ring": ("Any Ring", {name: name for name in sorted(asked, key=str.casefold)}),
        "Person": ("Anyone", dict(sorted(people.items(), key=lambda each: each[1].casefold()))),
        "Result": ("Any result", {w: w.capitalize() for w in (*_RESULTS, *_WITHOUT_RESULT)}),
        "Grade": ("Any grade", {word: word.capitalize() for word in get_args(Grade)}),
    }
    filters = []
    for name, (label, (anything, choices)) in zip(NAMES, offered.items(), strict=True):
        if chosen := storable(query.get(name, "")):
            choices.setdefault(chosen, chosen)
        filters.append(Filter(name, label, anything, choices, chosen))
    return filters
