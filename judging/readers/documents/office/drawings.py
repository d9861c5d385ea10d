"""What Word and PowerPoint draw alike: pictures, charts and diagrams."""

from __future__ import annotations

from collections.abc import Iterator

from judging.readers.documents import pictures
from judging.readers.documents.notation import Grid
from judging.readers.documents.office.parts import Element, Part, get_attribute, read_count
from judging.readers.extras import Extras

TAGS = ("blip", "imagedata", "chart", "relIds", "OLEObject", "oleObj", "altChunk")


def read_lines(element: Element, part: Part, extras: Extras) -> Iterator[str]:
    """Read a picture, chart or other element whose tag is one of `TAGS`."""
    if element.tag in ("blip", "imagedata"):
        linked = part.linked(element, "embed") or part.linked(element)
        if linked or element.tag == "blip":
            yield from pictures.read_embedded(linked.content() if linked else b"", extras)
    elif element.tag == "chart" and (chart := part.linked(element)):
        yield from _read_chart(chart.root, extras)
    elif element.tag == "relIds" and (diagram := part.linked(element, "dm")):
        extras.note("Diagrams are given as their words, without their shapes and arrows.")
        yield f"[Diagram] {' / '.join(filter(None, map(_join_words, diagram.root.iter('p'))))}"
    else:
        extras.note("Embedded objects are not read. Attach each as a file of its own.")
        yield "[Embedded object, not read]"


def _read_chart(chart: Element, extras: Extras) -> Iterator[str]:
    titles = filter(None, map(_join_words, chart.iter("title")))
    yield f"[Chart] {' / '.join(titles)}".strip()
    grid, drawn = Grid(), False
    for series in chart.iter("ser"):
        name = " ".join(_read_points(series, "tx").values()) or series.findtext("tx/v") or ""
        labels = _read_points(series, "cat") or _read_points(series, "xVal")
        for place, shown in (_read_points(series, "val") or _read_points(series, "yVal")).items():
            drawn = True
            yield from grid.row([[name], [labels.get(place, str(place + 1))], [shown]])
    if drawn:
        extras.note("Charts are given as the values that they draw.")
    else:
        extras.note("A chart's values could not be read.")


def _read_points(series: Element, tag: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for point in series.iterfind(f"{tag}//pt"):
        points.setdefault(read_count(get_attribute(point, "idx")), point.findtext("v") or "")
    return points


def _join_words(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter("t", "v"))
