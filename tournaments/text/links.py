"""The links that stand in a text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

_LINK = re.compile(
    r"(?:\bhttps?://|(?<![\w./@-])www\.)(?:(?!\]\()[^\s<>\"`|“”«»，。、；（）「」]){1,2000}",
    re.IGNORECASE,
)
_OPENERS = {")": "(", "]": "[", "}": "{"}


def links_in(text: str) -> list[str]:
    found = (_trimmed(link) for link in _LINK.findall(text))
    whole = (f"https://{link}" if link[:4].lower() == "www." else link for link in found)
    return list(dict.fromkeys(link for link in whole if link.partition("://")[2]))


def same_link(asked: str, links: Sequence[str]) -> str | None:
    """The one of `links` that is meant, however loosely it was copied."""
    if (asked := asked.strip()) in links:
        return asked
    meant = {_bare(each) for each in [asked, *links_in(asked)[:1]]}
    return next((link for link in links if _bare(link) in meant), None)


def _trimmed(link: str) -> str:
    """Without the punctuation of the sentence around it."""
    while link[-1] in ".,;:!?'’*" or link.count(link[-1]) > link.count(
        _OPENERS.get(link[-1], link[-1])
    ):
        link = link[:-1]
    return link


def _bare(link: str) -> str:
    return unquote(re.sub(r"(?i)^(?:https?://)?(?:www\.)?|#.*", "", link)).rstrip("/")
