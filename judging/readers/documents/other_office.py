"""OpenDocument text and slides, and the older Word and PowerPoint formats, read by anydoc."""

from __future__ import annotations

import re

import anydoc

from judging.readers.extras import Extras
from judging.readers.formats import OLD_OFFICE
from judging.readers.guards import HAS_PASSWORD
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
        "This format is read without its pictures, charts, comments, headers and superscripts, so "
        "10² reads as 102, and hidden text may show. DOCX and pptx keep them all apart."
    )
    return _ESCAPED.sub(r"\1", _STRUCK.sub(r"[struck out: \1]", markdown)).splitlines()
