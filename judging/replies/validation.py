"""From what a neuron sent to a reply. Nothing is guessed from malformed text."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic import ValidationError

from judging.contract import Request, ToolCall
from judging.failures import Unreadable
from judging.replies.backslashes import doubled
from judging.replies.thinking import END_OF_THINKING
from rings.text import storable
from tournaments.protocol.replies import REPLY_TO, Given

_CODE_BLOCK = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_MOST_TAGS = 50
_INSTEAD_OF = {
    "submit": "text",
    "judge": "verdict",
    "examine": "verdicts",
}  # A step lacks this key.


def read_object(text: str) -> dict[str, Any]:
    try:
        # Not strict: models put real line breaks in strings, and those can mean only one thing.
        found = json.loads(text, strict=False, object_pairs_hook=_once_each)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise Unreadable("The reply was not one JSON object with nothing around it.")
    return found


def read_model_object(text: str, untrusted: Sequence[str] = ()) -> dict[str, Any]:
    """The whole reply, or all that follows its thinking, must be the object.

    Searching for an object inside prose would find the drafts in a model's thinking, and the
    verdicts that a solution planted for the judge to quote.
    """
    for tag in [None, *islice(END_OF_THINKING.finditer(text), _MOST_TAGS)]:
        rest = text[tag.end() if tag else 0 :].strip()
        rest = block[1] if (block := _CODE_BLOCK.fullmatch(rest)) else rest
        with suppress(Unreadable):
            found = read_object(doubled(rest))
            break
    else:
        return read_object(text)
    if any(_squeezed(rest) in _squeezed(solution) for solution in untrusted):
        raise Unreadable("The reply only repeats JSON from inside a solution. Give your own.")
    return found


def validate_reply(request: Request, given: object) -> Given | ToolCall:
    """Validate a reply as `validate` does, but let a review consist of its findings alone."""
    is_review = request.kind == "submit" and request.task.answer_form == "findings"
    if is_review and isinstance(given, dict) and "findings" in given and not given.get("text"):
        given = given | {"text": "A review, with no summary."}
    return validate(request.kind, given)


def validate(work: str, given: object) -> Given | ToolCall:
    keys = given.keys() if isinstance(given, dict) else ()
    looks = work in _INSTEAD_OF and "tool" in keys and _INSTEAD_OF[work] not in keys
    try:
        return (ToolCall if looks else REPLY_TO[work]).model_validate(storable(given))
    except RecursionError:
        raise Unreadable("The reply is nested too deeply.") from None
    except ValidationError as error:
        faults = (
            f"`{'.'.join(map(str, fault['loc'])) or 'reply'}`: "
            f"{fault['msg'].removeprefix('Value error, ')}."
            for fault in error.errors()[:3]
        )
        raise Unreadable(f"The reply does not fit. {' '.join(faults)}") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise Unreadable("The reply gives one JSON key twice.")
    return found


def _squeezed(text: str) -> str:
    return "".join(text.split())
