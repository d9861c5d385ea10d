"""Pictures, alone or in a document: their text, and a copy for models that can see."""

from __future__ import annotations

import io
from collections.abc import Iterator
from hashlib import sha256

from PIL import Image, ImageOps, ImageSequence

from judging.readers.documents import recognition
from judging.readers.documents.printed import layout
from judging.readers.extras import MAX_PICTURES, NOT_READ, Extras
from judging.readers.guards import refuse_if_damaged
from rings.errors import BadInput
from tournaments.files.contents import Picture

MAX_PIXELS, MAX_FRAMES = 120_000_000, 3_000
LONGEST_READ, _LONGEST_KEPT = 2_000, 1_568  # pixels
_ICON = 10_000  # pixels
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    if (obstacle := recognition.find_obstacle(extras)) and extras.allowance.pictures <= 0:
        raise BadInput(f"It is a picture. {obstacle}")
    with refuse_if_damaged("picture"):
        opened = _open(content)
        # A fax or a scanner puts all its pages in one TIFF.
        pages = opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1
        for page, frame in enumerate(ImageSequence.Iterator(opened) if pages else [opened], 1):
            if page > MAX_FRAMES:
                raise BadInput(f"It has over {MAX_FRAMES:,} pages.")
            if pages:
                yield f"[Page {page}]"
            yield from _read(frame, extras, page if pages else None)


def read_embedded(content: bytes, extras: Extras) -> list[str]:
    """A picture that cannot be read is named, and the document is read without it."""
    if (key := sha256(content).digest()) not in extras.known:
        try:
            with refuse_if_damaged("picture"):
                opened = _open(content)
                small = opened.width * opened.height < _ICON
                extras.known[key] = ["[Small picture]"] if small else _read(opened, extras)
        except BadInput:
            extras.note("Some pictures are not read, as they are drawings, links or damaged.")
            extras.known[key] = [NOT_READ]
    return extras.known[key]


def keep(picture: Image.Image, extras: Extras, page: int | None) -> None:
    extras.allowance.pictures -= 1
    if extras.allowance.pictures < 0:
        extras.note(f"Models that can see get only the first {MAX_PICTURES} pictures of a file.")
        return
    copy, saved = picture.copy(), io.BytesIO()
    copy.thumbnail((_LONGEST_KEPT, _LONGEST_KEPT))
    copy.save(saved, "JPEG", quality=85)
    extras.pictures.append(Picture(page, "image/jpeg", saved.getvalue()))


def _open(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content), formats=_FORMATS)


def _read(opened: Image.Image, extras: Extras, page: int | None = None) -> list[str]:
    obstacle = recognition.find_obstacle(extras)
    if not obstacle or extras.allowance.pictures >= 0:
        picture = _flatten(opened)
        keep(picture, extras, page)
    if obstacle:
        extras.note(f"The text in pictures is not read. {obstacle}")
        return [NOT_READ]
    if not (
        found := layout.arrange_lines(recognition.recognise(picture, extras).spans, drawn=False)
    ):
        extras.note("Text recognition (OCR) found no text in a picture.")
        return ["[Picture with no readable text]"]
    extras.note(f"The text in pictures is {recognition.CAUTION}. What else they show is not read.")
    return ["[Picture, read by OCR]", *found, "[End of the picture]"]


def _flatten(opened: Image.Image) -> Image.Image:
    """Turn a picture upright as the camera was held, and put it on white."""
    if opened.width * opened.height > MAX_PIXELS:
        raise BadInput(f"It has over {MAX_PIXELS // 10**6} million pixels.")
    opened.draft("RGB", (LONGEST_READ, LONGEST_READ))
    picture = ImageOps.exif_transpose(opened)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda shade: shade / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_READ, LONGEST_READ))
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture).convert("RGB")
