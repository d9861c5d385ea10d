"""An e-mail as Outlook saves it."""

from __future__ import annotations

import io
from collections.abc import Iterator

from oxmsg import Message

from judging.readers.documents import web_pages
from judging.readers.extras import Extras, Member
from judging.readers.guards import refuse_if_damaged


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    extras.note("An Outlook file does not say here who was only copied in. Saved as eml, it does.")
    with refuse_if_damaged("Outlook"):
        message = Message.load(io.BytesIO(content))
        to = ", ".join(f"{each.name} <{each.email_address}>" for each in message.recipients)
        headers = {
            "From": message.sender,
            "To": to,
            "Date": message.sent_date,
            "Subject": message.subject,
        }
        yield from (
            f"{name}: {' '.join(str(said).split())}" for name, said in headers.items() if said
        )
        yield ""
        if html := message.html_body:
            yield from web_pages.read_shown(html, extras)
        else:
            extras.note("Its text is read without formatting, so what is struck out is not marked.")
            yield from (message.body or "").splitlines()
        for number, each in enumerate(message.attachments, 1):
            name, packed = each.file_name or f"attachment {number}", each.file_bytes or b""
            extras.allowance.take_member(len(packed))
            extras.attached.append(Member(name, packed, "" if packed else "It is an Outlook item."))
