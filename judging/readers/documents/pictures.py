"""Pictures, alone or in a document: their text, and a copy for models that can see."""

from __future__ import annotations

import io
from collections.abc import Iterator
from hashlib import sha256

from PIL import Image, ImageOps, ImageSequence

from judging.readers.documents import recognition
from judging.readers.documents.printed import layout
from judging.readers.guards import readable
from judging.readers.reading import MAX_PICTURES, NOT_READ, Reading
from rings.errors import BadInput
from tournaments.files.contents import Picture

MAX_PIXELS, MAX_FRAMES = 120_000_000, 3_000
LONGEST_READ, _LONGEST_KEPT = 2_000, 1_568  # pixels
_ICON = 10_000  # pixels
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")


def lines(content: bytes, reading: Reading) -> Iterator[str]:
    if (obstacle := recognition.obstacle(reading)) and reading.allowance.pictures <= 0:
        raise BadInput(f"It is a picture. {obstacle}")
    with readable("picture"):
        opened = _open(content)
        # A fax or a scanner puts all its pages in one TIFF.
        pages = opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1
        for page, frame in enumerate(ImageSequence.Iterator(opened) if pages else [opened], 1):
            if page > MAX_FRAMES:
                raise BadInput(f"It has over {MAX_FRAMES:,} pages.")
            if pages:
                yield f"[Page {page}]"
            yield from _read(frame, reading, page if pages else None)


def embedded(content: bytes, reading: Reading) -> list[str]:
    """A picture that cannot be read is named, and the document is read without it."""
    if (key := sha256(content).digest()) not in reading.known:
        try:
            with readable("picture"):
                opened = _open(content)
                small = opened.width * opened.height < _ICON
                reading.known[key] = ["[Small picture]"] if small else _read(opened, reading)
        except BadInput:
            reading.note("Some pictures are not read, as they are drawings, links or damaged.")
            reading.known[key] = [NOT_READ]
    return reading.known[key]


def keep(picture: Image.Image, reading: Reading, page: int | None) -> None:
    reading.allowance.pictures -= 1
    if reading.allowance.pictures < 0:
        reading.note(f"Models that can see get only the first {MAX_PICTURES} pictures of a file.")
        return
    copy, saved = picture.copy(), io.BytesIO()
    copy.thumbnail((_LONGEST_KEPT, _LONGEST_KEPT))
    copy.save(saved, "JPEG", quality=85)
    reading.pictures.append(Picture(page, "image/jpeg", saved.getvalue()))


def _open(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content), formats=_FORMATS)


def _read(opened: Image.Image, reading: Reading, page: int | None = None) -> list[str]:
    obstacle = recognition.obstacle(reading)
    if not obstacle or reading.allowance.pictures >= 0:
        picture = _as_seen(opened)
        keep(picture, reading, page)
    if obstacle:
        reading.note(f"The text in pictures is not read. {obstacle}")
        return [NOT_READ]
    if not (found := layout.lines(recognition.recognise(picture, reading).spans, drawn=False)):
        reading.note("Text recognition (OCR) found no text in a picture.")
        return ["[Picture with no readable text]"]
    reading.note(f"The text in pictures is {recognition.CAUTION}. What else they show is not read.")
    return ["[Picture, read by OCR]", *found, "[End of the picture]"]


def _as_seen(opened: Image.Image) -> Image.Image:
    """Upright as the camera was held, and on white where it is transparent."""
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
