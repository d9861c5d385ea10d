"""Owe someone an e-mail. It is stored with the change that it tells of, and sent afterwards."""

from __future__ import annotations

from typing import Any

from django.conf import settings

from rings.models import Letter

Paragraph = str | dict[str, str]


def site_address() -> str:
    """For a link that is made with no request at hand."""
    return str(settings.PUBLIC_URL or settings.LOCAL_URL)


def quote(text: str) -> Paragraph:
    """Words of a user or a neuron, set apart from Verdion's own."""
    return {"quote": text}


def post(to: str, subject: str, *body: Paragraph | None, button: str, **fields: Any) -> Letter:
    content = {
        # A line break would start another header.
        "subject": " ".join(subject.split()),
        "body": [paragraph for paragraph in body if paragraph],
        "button": button,
    }
    return Letter.objects.create(to=to, content=content, **fields)
