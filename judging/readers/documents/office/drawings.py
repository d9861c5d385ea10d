"""What Word and PowerPoint draw alike: pictures, charts and diagrams."""

from __future__ import annotations

from collections.abc import Iterator

from judging.readers.documents import pictures
from judging.readers.documents.notation import Grid
from judging.readers.documents.office.parts import Element, Part, attribute, number
from judging.readers.reading import Reading

TAGS = ("blip", "imagedata", "chart", "relIds", "OLEObject", "oleObj", "altChunk")


def lines(element: Element, part: Part, reading: Reading) -> Iterator[str]:
    """`element` has one of `TAGS`."""
    if element.tag in ("blip", "imagedata"):
        linked = part.linked(element, "embed") or part.linked(element)
        if linked or element.tag == "blip":
            yield from pictures.embedded(linked.content() if linked else b"", reading)
    elif element.tag == "chart" and (chart := part.linked(element)):
        yield from _chart(chart.root, reading)
    elif element.tag == "relIds" and (diagram := part.linked(element, "dm")):
        reading.note("Diagrams are given as their words, without their shapes and arrows.")
        yield f"[Diagram] {' / '.join(filter(None, map(_words, diagram.root.iter('p'))))}"
    else:
        reading.note("Embedded objects are not read. Attach each as a file of its own.")
        yield "[Embedded object, not read]"


def _chart(chart: Element, reading: Reading) -> Iterator[str]:
    titles = filter(None, map(_words, chart.iter("title")))
    yield f"[Chart] {' / '.join(titles)}".strip()
    grid, drawn = Grid(), False
    for series in chart.iter("ser"):
        name = " ".join(_points(series, "tx").values()) or series.findtext("tx/v") or ""
        labels = _points(series, "cat") or _points(series, "xVal")
        for place, shown in (_points(series, "val") or _points(series, "yVal")).items():
            drawn = True
            yield from grid.row([[name], [labels.get(place, str(place + 1))], [shown]])
    if drawn:
        reading.note("Charts are given as the values that they draw.")
    else:
        reading.note("A chart's values could not be read.")


def _points(series: Element, tag: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for point in series.iterfind(f"{tag}//pt"):
        points.setdefault(number(attribute(point, "idx")), point.findtext("v") or "")
    return points


def _words(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter("t", "v"))
