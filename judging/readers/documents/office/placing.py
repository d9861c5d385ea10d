"""Where a slide's boxes stand, and so the order in which a person reads them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from judging.readers.documents.office.parts import Element, Part

T = TypeVar("T")
_PLACEHOLDER = "*/nvPr/ph"


class Frame(NamedTuple):
    top: int = 0
    left: int = 0
    height: int = 0


def find_place(box: Element, slide: Part) -> Frame:
    """Find a box's frame. A placeholder that was never moved has its layout's or master's."""
    for each in _find_ancestors(box, slide):
        frame = next(iter(each.findall("xfrm") + each.findall("*/xfrm")), None)
        if frame is not None and (corner := frame.find("off")) is not None:
            size = frame.find("ext")
            height = 0 if size is None else int(size.get("cy", 0))
            return Frame(int(corner.get("y", 0)), int(corner.get("x", 0)), height)
    return Frame()


def arrange(placed: Sequence[tuple[Frame, T]]) -> Iterator[list[T]]:
    """Give the boxes level by level from the top, and each level from the left."""
    level: list[tuple[Frame, T]] = []
    for frame, box in sorted(placed, key=lambda each: each[0].top):
        first = level[0][0] if level else frame
        lower = 2 * (frame.top - first.top) > min(frame.height, first.height)
        if lower or any(frame.left == other.left for other, _ in level):
            yield _from_the_left(level)
            level = []
        level.append((frame, box))
    yield _from_the_left(level)


def _from_the_left(level: list[tuple[Frame, T]]) -> list[T]:
    return [box for _, box in sorted(level, key=lambda each: each[0].left)]


def _find_ancestors(box: Element, slide: Part) -> Iterator[Element]:
    yield box
    if (own := box.find(_PLACEHOLDER)) is None or not (layout := slide.related("slideLayout")):
        return
    for part, key, default in (layout, "idx", "0"), (layout.related("slideMaster"), "type", "body"):
        for other in part.root.iter("sp") if part else ():
            theirs = other.find(_PLACEHOLDER)
            if theirs is not None and theirs.get(key, default) == own.get(key, default):
                yield other
