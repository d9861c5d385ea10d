"""A judge's words, rewritten for readers, who never saw the order that the judge saw.

Judges are not shown the positions' labels, since a liking for a label would survive the swap.
Models are told to write @1 and @2, which stay the same in any language.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from tournaments.protocol.replies import MAX_NOTE, Ballot, clip

_PROSE = ("explanation", "insight", "errors_a", "errors_b", "objection")
_SIDES = {"1": "a", "a": "a", "first": "a", "2": "b", "b": "b", "second": "b"}
_NOUN = "(?:solution|answer|response|draft)"
# What follows "the first" when it stands alone. Any other word may be a noun: "the first step".
_NO_NOUN = (
    "is|isn['’]t|was|has|had|does|doesn['’]t|did|can|cannot|could|may|might|will|would|should"
    "|also|only|just|merely|simply|never|instead|still|correctly|incorrectly|wrongly|rightly"
    "|clearly|directly|explicitly|accurately|falsely|mistakenly|and|or|but|because|while|whereas"
    "|adds|addresses|admits|advises|argues|assumes|avoids|beats|cites|concludes|confuses|considers"
    "|contains|covers|describes|explains|fails|focuses|forgets|gets|gives|goes|identifies|ignores"
    "|includes|invents|lacks|leaves|loses|makes|mentions|misses|misreads|offers|omits|overlooks"
    "|proposes|provides|reaches|recommends|relies|repeats|says|seems|shows|skips|states|stops"
    "|suggests|takes|tells|treats|uses|warns|wins"
)
_GOES_ON = re.compile(
    rf"['’]s\b|\s(?:{_NO_NOUN})\b|,\s(?:however|though|which|by contrast|in contrast|on the)\b",
    re.IGNORECASE,
)
_ENDS = re.compile(r"\s?(?:[.;:!?)\n]|\Z)|,\s(?:and|as|but|so|since|the|it|while|whereas)\b")
_COMPARED = re.compile(r"\b(?:than|over|unlike|beats)\s\Z", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:\A|\n|(?<!e\.g)(?<!i\.e)(?<!vs)[.!?]\s)[\s\"“'*_(-]*\Z")
_LOOK_BACK = 20
_WHOLE_NUMBER = r"(?![0-9a-z]|[.,:][0-9])"


def _references(noun: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<code>`[^`\n]{{1,200}}`)
        | (?P<both>\b(?:both\s)?{noun}s\s(?:@?1\sand\s@?2|(?-i:A\sand\sB))\b
            | \bthe\sfirst\sand\s(?:the\s)?second\s{noun}s?\b)
        | (?:\b(?:the\s)?{noun}\s)?(?<![0-9a-z_])@(?P<mark>[12]){_WHOLE_NUMBER}
        | \b(?:solution|response|draft)\s\#?(?P<number>[12]|(?-i:[AB])){_WHOLE_NUMBER}
        | (?:\bthe\s|(?<!\w\s)(?<![\w-]))(?P<named>first|second)\s{noun}\b(?:\s\(@[12]\))?
        | \bthe\s(?P<bare>first|second|former|latter)\b(?P<one>\sone\b(?!-))?
        """,
        re.IGNORECASE | re.VERBOSE,
    )


_TO_SOLUTIONS = _references(_NOUN)
# Elsewhere, "the first option" is one that the task or a solution lists.
_TO_OPTIONS = _references(f"(?:{_NOUN}|option)")


def relabelled(ballot: Ballot, names: Mapping[str, str]) -> Ballot:
    """`names` says what readers call the solutions that this judge saw as "a" and "b"."""
    words = {field: clip(_renamed(getattr(ballot, field), names), MAX_NOTE) for field in _PROSE}
    return ballot.model_copy(update=words)


def _renamed(text: str, names: Mapping[str, str]) -> str:
    mentioned: list[str] = []
    counting_until = 0  # the end of a sentence that counts other things, such as steps

    def name_for(found: re.Match[str]) -> str:
        nonlocal counting_until
        if found["code"]:
            return found[0]
        if found["both"]:
            return _placed(f"{names['a']} and {names['b']}", found)
        word = (found["mark"] or found["number"] or found["named"] or found["bare"]).lower()
        if found["bare"] and not _stands_for_a_side(found, found.start() < counting_until):
            stop = text.find(". ", found.end())
            counting_until = len(text) if stop < 0 else stop
            return found[0]
        if word in _SIDES:
            mentioned.append(side := _SIDES[word])
        else:
            former, latter = mentioned[-2:] if len(set(mentioned[-2:])) == 2 else "ab"
            side = former if word == "former" else latter
        return _placed(names[side], found)

    choosing = names["a"].lower().startswith("option")
    return (_TO_OPTIONS if choosing else _TO_SOLUTIONS).sub(name_for, text)


def _stands_for_a_side(found: re.Match[str], counting: bool) -> bool:
    text, end = found.string, found.end()
    if _GOES_ON.match(text, end):
        return True
    if counting or not (found["one"] or _ENDS.match(text, end)):
        return False
    # In "weighs rent and purchase, and picks the latter", the latter is no solution.
    return found["bare"].lower() in _SIDES or bool(_COMPARED.search(_before(found)))


def _placed(name: str, found: re.Match[str]) -> str:
    return name[:1].upper() + name[1:] if _SENTENCE_START.search(_before(found)) else name


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _LOOK_BACK) : found.start()]
