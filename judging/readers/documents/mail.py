"""An e-mail: who wrote to whom, its text, and the files attached to it."""

from __future__ import annotations

import email
import email.policy
import mimetypes
from collections.abc import Iterator
from typing import Any

from judging.readers import plain_text
from judging.readers.documents import pictures, web_pages
from judging.readers.extras import Extras, Member
from judging.readers.guards import refuse_if_damaged

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    with refuse_if_damaged("e-mail"):
        message = email.message_from_bytes(content, policy=email.policy.default)
        for name in _HEADERS:
            yield from (f"{name}: {' '.join(each.split())}" for each in message.get_all(name, []))
        yield ""
        yield from _read_part(message, extras)


def _read_part(part: Any, extras: Extras) -> Iterator[str]:
    kind, name = part.get_content_type(), part.get_filename()
    if kind == "multipart/alternative" and (body := part.get_body(("related", "html", "plain"))):
        yield from _read_part(body, extras)
    elif kind.startswith("multipart/") and part.is_multipart():
        for each in part.iter_parts():
            yield from _read_part(each, extras)
    elif kind in ("text/plain", "text/html") and not name and not part.is_attachment():
        payload, label = part.get_payload(decode=True), part.get_content_charset()
        if label in (None, "us-ascii"):  # Programs write this default over any bytes.
            label = web_pages.find_label(payload) if kind == "text/html" else None
        text = "\n".join(plain_text.read_lines(payload, extras.notes, label))
        yield from web_pages.read_shown(text, extras) if kind == "text/html" else text.splitlines()
    elif kind.startswith("image/") and not part.is_attachment():
        yield from pictures.read_embedded(part.get_content(), extras)
    else:
        inner = part.is_multipart()  # a forwarded message
        content = part.get_payload(0).as_bytes() if inner else part.get_payload(decode=True)
        name = (
            name or f"attachment {len(extras.attached) + 1}{mimetypes.guess_extension(kind) or ''}"
        )
        extras.allowance.take_member(len(content))
        extras.attached.append(
            Member(f"{name.removesuffix('.eml')}.eml" if inner else name, content)
        )
