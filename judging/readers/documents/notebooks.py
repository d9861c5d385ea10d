"""A Jupyter notebook, as its cells and what they showed."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator
from typing import Any

from judging.readers.documents import pictures, web_pages
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged
from tournaments.text.colour_codes import without_colour


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    with refuse_if_damaged("notebook"):
        if "cells" not in (notebook := json.loads(content)):
            raise ValueError("it has no list of cells. If it is old, open it and save it again.")
        for number, cell in enumerate(notebook["cells"], 1):
            yield f"[Cell {number}, {cell['cell_type']}]"
            yield from _split(cell["source"])
            for output in cell.get("outputs", []):
                yield f"[Output of cell {number}]"
                yield from _read_output(output, extras)


def _read_output(output: dict[str, Any], extras: Extras) -> Iterator[str]:
    shown = output.get("data", {})
    if "ename" in output:
        yield f"{output['ename']}: {output.get('evalue', '')}"
    elif picture := shown.get("image/png") or shown.get("image/jpeg"):
        yield from pictures.read_embedded(base64.b64decode("".join(picture)), extras)
    elif text := output.get("text") or shown.get("text/markdown"):
        yield from _split(text)
    # The plain form of these is often only a name, such as <IPython.core.display.HTML object>.
    elif page := [*web_pages.read_shown("".join(shown.get("text/html", "")), extras)]:
        yield from page
    elif "text/latex" in shown:
        yield from _split(shown["text/latex"])
    elif "application/json" in shown:
        yield json.dumps(shown["application/json"], ensure_ascii=False)
    else:
        if shown.keys() - {"text/plain"}:
            extras.note("Outputs such as widgets are given in their plain form.")
        yield from _split(shown.get("text/plain", ""))


def _split(text: str | list[str]) -> list[str]:
    return without_colour("".join(text)).splitlines()
