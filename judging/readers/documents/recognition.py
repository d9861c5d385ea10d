"""Text recognition (OCR), which is an optional extra."""

from __future__ import annotations

import math
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from PIL.Image import Image, Transpose

from judging.readers.documents.printed.spans import Span
from judging.readers.extras import MAX_RECOGNISED, Extras
from tournaments.files.contents import NO_RECOGNITION

CAUTION = "read by text recognition (OCR), which can mistake letters and digits"
_SURE, _LEGIBLE = 0.85, 0.5


class Recognised(NamedTuple):
    spans: list[Span]
    turned: bool  # its spans are placed as if it had been stood upright


def find_obstacle(extras: Extras) -> str:
    """Say why no further picture can be read, if that is so."""
    if not (find_spec("rapidocr") and find_spec("onnxruntime")):
        return NO_RECOGNITION
    if extras.allowance.recognised <= 0:
        return f"Text recognition stops after {MAX_RECOGNISED} pictures of a file, so split it."
    return ""


def recognise(picture: Image, extras: Extras) -> Recognised:
    extras.allowance.recognised -= 1
    found, turned = _read_lines(picture), False
    upright = sum(math.dist(*box[:2]) - math.dist(*box[1:3]) for box, _, _ in found) >= 0
    if not upright or (found and _count_legible(found) < 0.7 * len(found)):
        turns = (Transpose.ROTATE_180,) if upright else (Transpose.ROTATE_90, Transpose.ROTATE_270)
        tried = max((_read_lines(picture.transpose(turn)) for turn in turns), key=_count_legible)
        if not upright or _count_legible(tried) > _count_legible(found):
            found, turned = tried, True
    # A scan lies a little askew, which would put the two ends of a row on different lines.
    slope = median([(b[1][1] - b[0][1]) / max(b[1][0] - b[0][0], 1) for b, _, _ in found] or [0])
    spans = []
    for box, text, score in found:
        left, right = box[0][0], box[1][0]
        top, bottom = (y - slope * left for y in (box[0][1], box[3][1]))
        margin = (bottom - top) / 8  # The boxes are generous.
        if score >= _LEGIBLE and text.strip():
            shown = text if score >= _SURE else f"{text} [unsure]"
            spans.append(Span(shown, left + margin, top + margin, right - margin, bottom - margin))
    if len(spans) < len(found):
        extras.note("Text recognition left out marks that it could not make out.")
    return Recognised(spans, turned)


def _count_legible(found: list[tuple[Any, str, float]]) -> int:
    return sum(score >= _SURE for _, _, score in found)


def _read_lines(picture: Image) -> list[tuple[Any, str, float]]:
    found = _load_engine()(picture)
    if not getattr(found, "txts", None):
        return []
    return list(zip(found.boxes.tolist(), found.txts, found.scores, strict=True))


@cache
def _load_engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # Naming the models that come with it keeps it from fetching others.
    folder = Path(rapidocr.__file__).parent / "models"
    models = {
        f"{step}.model_path": str(max(folder.glob(f"*_{step.lower()}_*.onnx")))
        for step in ("Det", "Cls", "Rec")
    }
    # Its own turning of single lines would hide that a whole page is upside down.
    settings = {"Global.log_level": "critical", "Global.text_score": 0.0, "Global.use_cls": False}
    settings["Det.limit_side_len"] = 320  # Or a small picture takes as long as a page.
    return rapidocr.RapidOCR(params=models | settings)
