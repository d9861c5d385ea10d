"""A Jupyter notebook, as its cells and what they showed."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator
from typing import Any

from judging.readers.documents import pictures
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged
from tournaments.text.colour_codes import without_colour


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    with refuse_if_damaged("notebook"):
        for number, cell in enumerate(json.loads(content)["cells"], 1):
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
    else:
        if shown.keys() - {"text/plain", "text/markdown"}:
            extras.note("Outputs such as tables and widgets are given in their plain form.")
        yield from _split(
            output.get("text") or shown.get("text/markdown") or shown.get("text/plain", "")
        )


def _split(text: str | list[str]) -> list[str]:
    return without_colour("".join(text)).splitlines()
