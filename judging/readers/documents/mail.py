"""An e-mail: who wrote to whom, its text, and the files attached to it."""

from __future__ import annotations

import email
import email.policy
import mimetypes
from collections.abc import Iterator
from typing import Any

from judging.readers import plain_text
from judging.readers.documents import pictures, web_pages
from judging.readers.guards import readable
from judging.readers.reading import Member, Reading

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")


def lines(content: bytes, reading: Reading) -> Iterator[str]:
    with readable("e-mail"):
        message = email.message_from_bytes(content, policy=email.policy.default)
        for name in _HEADERS:
            yield from (f"{name}: {' '.join(each.split())}" for each in message.get_all(name, []))
        yield ""
        yield from _part(message, reading)


def _part(part: Any, reading: Reading) -> Iterator[str]:
    kind, name = part.get_content_type(), part.get_filename()
    if kind == "multipart/alternative" and (body := part.get_body(("related", "html", "plain"))):
        yield from _part(body, reading)
    elif kind.startswith("multipart/") and part.is_multipart():
        for each in part.iter_parts():
            yield from _part(each, reading)
    elif kind in ("text/plain", "text/html") and not name and not part.is_attachment():
        payload, label = part.get_payload(decode=True), part.get_content_charset()
        text = "\n".join(plain_text.lines(payload, reading.notes, label))
        yield from web_pages.shown(text, reading) if kind == "text/html" else text.splitlines()
    elif kind.startswith("image/") and not part.is_attachment():
        yield from pictures.embedded(part.get_content(), reading)
    else:
        inner = part.is_multipart()  # a forwarded message
        content = part.get_payload(0).as_bytes() if inner else part.get_payload(decode=True)
        name = (
            name or f"attachment {len(reading.attached) + 1}{mimetypes.guess_extension(kind) or ''}"
        )
        reading.allowance.take_member(len(content))
        reading.attached.append(
            Member(f"{name.removesuffix('.eml')}.eml" if inner else name, content)
        )
