"""Asked to leave a field empty, many models write that they have nothing to put in it."""

from __future__ import annotations

import re

from judging.prompts import BLANK

_NOTHING = (
    r"(?:none|nothing|nil|null|n/?a|not applicable|empty|keine?|aucune?|ningun[ao]|无|なし"
    r"|(?:no|(?:i have|i see|i found|there (?:is|are)) no)"
    r"(?: \w+){0,2} (?:error|objection|issue|fault|concern|rebuttal|insight)s?)"
    r"(?: (?:found|noted|identified|needed|material|significant|of note|to (?:add|raise|report)))?"
)
_EMPTY = re.compile(rf"[\W_]*(?:(?:{_NOTHING}|no|false)[\W_]*)?", re.IGNORECASE)
_OPENS_EMPTY = re.compile(rf"[\W_]*{_NOTHING}[*_]*\s*(?:[.,;:(—–]|- )", re.IGNORECASE)
_EXCEPTION = re.compile(
    r"\b(?:but|however|except|although|though|yet|apart from|other than)\b", re.IGNORECASE
)


def read_note(said: object) -> str:
    """Join what a model wrote in a field. Where no schema is enforced, that may be a list."""
    parts = (str(part).strip() for part in (said if isinstance(said, list) else [said]))
    return " ".join(part for part in parts if part != BLANK and not _EMPTY.fullmatch(part))


def read_objection(said: object) -> str:
    """Take "None. Both are sound." for no objection too, since each one costs a call."""
    note = read_note(said)
    return "" if _OPENS_EMPTY.match(note) and not _EXCEPTION.search(note) else note
