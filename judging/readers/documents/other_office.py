"""OpenDocument text and slides, and the older Word and PowerPoint formats, read by anydoc."""

from __future__ import annotations

import io
import re

import anydoc
import olefile

from judging.readers.extras import Extras
from judging.readers.formats import OLD_OFFICE
from judging.readers.guards import HAS_PASSWORD
from judging.readers.package import Package
from rings.errors import BadInput

_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-{}~])")
# Word marks deleted text with the property 0x0800, and names who deleted it with 0x4863.
_DELETION = re.compile(rb"\x00\x08[\x01\x81].{0,40}?\x63\x48", re.DOTALL)
_STRUCK = re.compile(r"(?<!\\)~~(.+?)~~")


def read_lines(content: bytes, extras: Extras) -> list[str]:
    if content.startswith(OLD_OFFICE) and _DELETION.search(content):
        raise BadInput(
            "It has tracked changes, and in this old format deleted text cannot be told from the "
            "rest. Save it as DOCX."
        )
    try:
        # With "hosted", the library would send a scan to its maker's service.
        markdown = anydoc.to_markdown_bytes(content, ocr="reject")
    except anydoc.EncryptedError:
        raise BadInput(HAS_PASSWORD) from None
    except anydoc.ConvertError as error:
        raise BadInput(f"It is damaged, or too old to be read: {error}") from None
    extras.note(
        "This format is read without its pictures, charts, comments, headers, tick boxes, symbol "
        "fonts and superscripts. So µg may read as mg, and 10² as 102. Hidden text may show, and "
        "tracked changes are not marked. DOCX and pptx keep them all apart."
    )
    if _is_slides(content):
        extras.note(
            "A slide's boxes are in the order in which they were made, and its speaker's notes "
            "begin with >. Hidden slides are not marked, and struck text may not be."
        )
    marked = _STRUCK.sub(r"[struck out: \1]", markdown)
    return _ESCAPED.sub(r"\1", marked).replace("&amp;", "&").splitlines()


def _is_slides(content: bytes) -> bool:
    if not content.startswith(OLD_OFFICE):
        return b"presentation" in Package(content).read("mimetype", 100)
    with olefile.OleFileIO(io.BytesIO(content)) as streams:
        return streams.exists("PowerPoint Document")
