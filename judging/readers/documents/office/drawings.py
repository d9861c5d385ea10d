"""What Word and PowerPoint draw alike: pictures, charts and diagrams."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from judging.readers import documents
from judging.readers.documents import pictures
from judging.readers.documents.notation import Grid
from judging.readers.documents.office.parts import Element, Part, get_attribute, is_on, read_count
from judging.readers.extras import Extras, Member
from judging.readers.formats import find_format
from judging.readers.sheets.cells import get_shown
from judging.readers.workbooks.number_formats import make_cell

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
    elif element.tag == "altChunk" and (inserted := part.linked(element)):
        yield from _read_inserted(inserted, extras)
    else:
        extras.note("Embedded objects are not read. Attach each as a file of its own.")
        yield "[Embedded object, not read]"


def _read_inserted(part: Part, extras: Extras) -> Iterator[str]:
    """Read a file that Word shows as part of the text. One that holds files follows the rest."""
    name, content = part.path.rpartition("/")[2], part.content()
    format = find_format(name.rpartition(".")[2].lower(), content)
    extras.allowance.take_member(len(content))
    if format in ("web_pages", "mail", "rich_text"):
        yield from documents.read_lines(format, content, extras)
    else:
        extras.attached.append(Member(name, content))
        yield f"[Inserted here: the file {name}, which follows]"


def _read_chart(chart: Element, extras: Extras) -> Iterator[str]:
    titles = filter(None, map(_join_words, chart.iter("title")))
    yield f"[Chart] {' / '.join(titles)}".strip()
    grid, drawn, from_1904 = Grid(), False, is_on(chart.find("date1904"))
    for series in chart.iter("ser"):
        name = " ".join(_read_points(series, "tx").values()) or series.findtext("tx/v") or ""
        labels = _read_points(series, "cat", from_1904) or _read_points(series, "xVal", from_1904)
        values = _read_points(series, "val") or _read_points(series, "yVal")
        sizes = _read_points(series, "bubbleSize")
        outer = [_read_level(level) for level in series.findall("cat//lvl")[:0:-1]]
        for place, shown in values.items():
            # An outer label stands at the first of its points, which may itself have no value.
            groups = [
                next((level[n] for n in reversed(level) if n <= place), "") for level in outer
            ]
            drawn = True
            yield from grid.row(
                [
                    [name],
                    *([group] for group in groups),
                    [labels.get(place, str(place + 1))],
                    [shown],
                    *([[f"size {sizes[place]}"]] if place in sizes else []),
                ]
            )
    if drawn:
        extras.note("Charts are given as the values that they draw.")
    else:
        extras.note("A chart's values could not be read.")


def _read_points(series: Element, tag: str, from_1904: bool = False) -> dict[int, str]:
    """Read the innermost labels or the values. A number shows in its format, so a date is one."""
    code, points = series.findtext(f"{tag}//formatCode") or "General", dict[int, str]()
    for point in series.iterfind(f"{tag}//pt"):
        shown = point.findtext("v") or ""
        if code != "General" and (tag in ("cat", "xVal") or "%" in code):
            with suppress(ValueError):
                shown = get_shown(make_cell(float(shown), code, from_1904)) or shown
        points.setdefault(read_count(get_attribute(point, "idx")), shown)
    return points


def _read_level(level: Element) -> dict[int, str]:
    points = (
        (read_count(get_attribute(pt, "idx")), pt.findtext("v") or "") for pt in level.iter("pt")
    )
    return dict(sorted(points))


def _join_words(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter("t", "v"))
