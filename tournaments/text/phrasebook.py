"""The words for the centre's phrases. Whatever leaves for a neuron or a reader passes here."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tournaments.protocol.phrases import CODE, FIRST_WORDS, Phrased, fill, is_phrase
from tournaments.protocol.replies import Json

# To reword, add a phrasebook. The earlier ones stay, since exported reports hold their words.
PHRASEBOOKS = [{**FIRST_WORDS}]
_BESIDE = "_code"


def words(text: Phrased, book: int = -1) -> str:
    if isinstance(text, str):
        return text
    facts = {name: worded(fact, book) for name, fact in text.items()}
    return fill(PHRASEBOOKS[book][text[CODE]], facts)


def worded(value: Any, book: int = -1) -> Any:
    """A copy of any JSON, with a string in place of each phrase."""
    if is_phrase(value):
        return words(value, book)
    if isinstance(value, dict):
        return {key: worded(each, book) for key, each in value.items()}
    return [worded(each, book) for each in value] if isinstance(value, list) else value


def with_codes(value: Any) -> Any:
    """As `worded`, for reports: a phrase that was under `cause` is kept under `cause_code`."""
    if not isinstance(value, dict):
        return [with_codes(each) for each in value] if isinstance(value, list) else value
    reported: Json = {}
    for key, each in value.items():
        if not is_phrase(each):
            reported[key] = with_codes(each)
        elif key.endswith(_BESIDE):  # of a report within this one
            reported[key] = each
        else:
            reported |= {key: words(each), key + _BESIDE: each}
    return reported


def as_coded(value: Any) -> Any:
    """Undoes `with_codes`, whatever the words were."""
    if not isinstance(value, dict):
        return [as_coded(each) for each in value] if isinstance(value, list) else value
    codes = {key: each for key, each in value.items() if key.endswith(_BESIDE) and is_phrase(each)}
    rest = {key: as_coded(each) for key, each in value.items() if key not in codes}
    return rest | {key.removesuffix(_BESIDE): each for key, each in codes.items()}


def misworded(value: Any, path: str) -> Iterator[str]:
    """The places in a report whose words are not those of the code beside them."""
    if isinstance(value, list):
        for n, each in enumerate(value):
            yield from misworded(each, f"{path}[{n}]")
    elif isinstance(value, dict):
        for key, each in value.items():
            if is_phrase(code := value.get(key + _BESIDE)):
                if each not in (words(code, book) for book in range(len(PHRASEBOOKS))):
                    yield f"{path}.{key}"
            else:
                yield from misworded(each, f"{path}.{key}")
