"""Writes a tour as a solution, and reads the tour back out of one."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from judging.contract import Draft
from judging.starter_ring.measures import CROSSINGS, TURNING, figure
from judging.starter_ring.tours import Grid, Tour, canonical, legs, name_key
from tournaments.protocol.replies import clip
from tournaments.text.lists import listed

# The last three would otherwise turn a name like www.example.org into a link.
_MARKUP = re.compile(r"[\\`*_<>|~&$\[\]→]|[.:@](?=\S)")
# Entities, because `\[` opens a formula in some renderers and an arrow takes no backslash.
_ENTITIES = "[]→"
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,8};")
_ARROW = re.compile(r"→|->")
_ITEM = re.compile(r" *(?:\d+[.)]|[-*+]) +(.+)")


class NoTour(Exception):
    """The message says what is wrong with a solution, and reads on from "The first "."""


def path(grid: Grid, stops: Iterable[int]) -> str:
    return " → ".join(grid.names[stop] for stop in stops)


def write(grid: Grid, tour: Tour) -> Draft:
    """Depends on the tour alone, so that equal tours group and no author shows."""
    round_trip = (*tour, tour[0])
    route = " → ".join(_escape(grid.names[stop]) for stop in round_trip)
    length = figure(grid.length(tour))
    a, b = max(legs(tour), key=lambda leg: grid.distance[leg[0]][leg[1]])
    crossings = CROSSINGS.of(grid, tour)
    crosses = {0: "Never crosses itself", 1: "Crosses itself once"}
    return Draft(
        text=(
            f"**Route:** {route}\n\n"
            f"**Length:** {length}, in straight lines through all {grid.size} stops and back."
        ),
        answer=f"A round trip of length {length}",
        key_points=(
            f"Visits all {grid.size} stops in a length of {length}.",
            f"The longest leg is {figure(grid.distance[a][b])}, "
            f"from {grid.names[a]} to {grid.names[b]}.",
            f"{crosses.get(int(crossings), f'Crosses itself {crossings} times')}, "
            f"and turns through {TURNING.of(grid, tour)}° in all.",
        ),
    )


def read(grid: Grid, text: str) -> Tour:
    """The tour that a text gives. People and models may write these too, so labels are optional."""
    index = {name_key(name): stop for stop, name in enumerate(grid.names)}
    tours, faults = set(), []
    for names in sorted(_routes(text), key=len, reverse=True):
        try:
            tours.add(_tour(grid, [_find(name, index) for name in names]))
        except NoTour as fault:
            faults.append(fault)
    if len(tours) > 1:
        raise NoTour("gives more than one route")
    if not tours:
        raise faults[0] if faults else NoTour("gives no route")
    return tours.pop()


def _routes(text: str) -> Iterator[list[str]]:
    """Each line of names joined by arrows, and the text's list items."""
    items = []
    for line in text.splitlines():
        if _ARROW.search(line):
            yield _ARROW.split(line)
        elif item := _ITEM.fullmatch(line):
            items.append(item[1])
    if items:
        yield items


def _find(written: str, index: dict[str, int]) -> int:
    written = written.strip().removeprefix("**Route:** ")
    unlabelled = written.split(": ", 1)[-1].split(":** ", 1)[-1]
    for name in (written, unlabelled, unlabelled.strip("*_`. ")):
        if (key := name_key(_unescape(name))) in index:
            return index[key]
    raise NoTour(f"calls at “{clip(_unescape(written), 40)}”, which is not on the list")


def _tour(grid: Grid, order: list[int]) -> Tour:
    if len(order) > 1 and order[0] == order[-1]:
        order = order[:-1]
    visits = Counter(order)
    if missing := [name for stop, name in enumerate(grid.names) if stop not in visits]:
        raise NoTour(f"leaves out {listed(missing, 3)}")
    stop, count = visits.most_common(1)[0]
    if count > 1:
        raise NoTour(f"calls at {grid.names[stop]} more than once")
    return canonical(order)


def _escape(name: str) -> str:
    return _MARKUP.sub(lambda m: f"&#{ord(m[0])};" if m[0] in _ENTITIES else f"\\{m[0]}", name)


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda m: m[1] or html.unescape(m[0]), text)
