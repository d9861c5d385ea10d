"""A long text is stored once for a run and its parts, however many calls carry it.

A brief or a request holds a mark in its place, and reads as if it held the text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

LONG = 4000
_KEY = "$passage"
# JSON text holds no raw control character, so nothing that was sent can look like this.
_MARK = re.compile("\x01([0-9a-f]{32})\x01")


class Passage(models.Model):
    family = models.ForeignKey("Run", models.CASCADE, related_name="passages", db_index=False)
    digest = models.CharField(max_length=32)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["family", "digest"], name="one_passage")]

    def __str__(self) -> str:
        return self.digest


class Passages:
    """Takes the long texts out of rows that are about to be stored."""

    def __init__(self, family: int) -> None:
        self.family = family
        self._digests: dict[str, str] = {}

    def out_of_brief(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.out_of_brief(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.out_of_brief(each) for each in value]
        if isinstance(value, str) and len(value) >= LONG:
            return {_KEY: self._digest(value)}
        return value

    def out_of_request(self, sent: str, source: Any) -> str:
        """`sent` is JSON text, which may quote any of the texts in `source`."""
        for text in sorted(set(_long_texts(source)), key=len, reverse=True):
            if (quoted := _quoted(text)) in sent:
                sent = sent.replace(quoted, f"\x01{self._digest(text)}\x01")
        return sent

    def store(self) -> None:
        """Under the family's lock."""
        if not self._digests:
            return
        stored = Passage.objects.filter(family=self.family, digest__in=self._digests.values())
        known = set(stored.values_list("digest", flat=True))
        Passage.objects.bulk_create(
            Passage(family_id=self.family, digest=digest, text=text)
            for text, digest in self._digests.items()
            if digest not in known
        )

    def _digest(self, text: str) -> str:
        if text not in self._digests:
            self._digests[text] = blake2b(text.encode(), digest_size=16).hexdigest()
        return self._digests[text]


def whole_brief(value: Any, text_of: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [whole_brief(each, text_of) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {_KEY}:
        return text_of(value[_KEY])
    return {key: whole_brief(each, text_of) for key, each in value.items()}


def whole_request(sent: str, text_of: Callable[[str], str]) -> str:
    return _MARK.sub(lambda mark: _quoted(text_of(mark[1])), sent)


def read_whole(model: type[models.Model], name: str, whole: Callable[..., Any]) -> None:
    """Makes a field give its passages back when it is read. The model has a `family`."""

    class Whole(DeferredAttribute):
        def __get__(self, row: Any, owner: Any = None) -> Any:
            if row is None:
                return self

            def text_of(digest: str) -> str:
                stored = Passage.objects.using(row._state.db)
                return stored.get(family=row.family, digest=digest).text

            vars(row)[name] = whole(super().__get__(row, owner), text_of)
            return vars(row)[name]

        def __set__(self, row: Any, value: Any) -> None:
            vars(row)[name] = value

    setattr(model, name, Whole(getattr(model, name).field))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _long_texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _long_texts(each)
    elif isinstance(value, str) and len(value) >= LONG:
        yield value
