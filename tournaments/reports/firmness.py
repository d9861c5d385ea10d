"""How firm a result is, in words that need no glossary. It reads a report."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.replies import Json, clip
from tournaments.reports.sentences import gist

_NUMBERS = "none one two three four five six seven eight nine ten eleven twelve"
_SHORT = 40  # An answer up to this long is said in the sentence.


def firmness(reported: Json) -> str | None:
    """None before the end, and under rules 1, whose judges were not asked about conflict."""
    if reported.get("pattern") == "checks_failed":
        return "No answer: none passed the check"
    if reported.get("ranking"):
        return _of_options(reported)
    if not reported.get("camps"):
        return None
    if reported["solution"]:
        return _agreement(reported["camps"])
    camps = [camp for camp in reported["camps"] if camp["stance"] != "failed"]
    failed = sum(len(camp["holders"]) for camp in reported["camps"] if camp not in camps)
    if not failed:
        return _disagreement(camps)
    said = "No agreement: the judges did not back what was left"
    if sum(len(camp["holders"]) for camp in camps) > 1:
        said = _disagreement(camps)
    return f"{said}; {_number(failed)} failed the check"


def _agreement(camps: Sequence[Json]) -> str:
    agree, against, unknown, failed = (
        sum(len(camp["holders"]) for camp in camps if camp["stance"] == stance)
        for stance in ("agrees", "objects", "unknown", "failed")
    )
    total = agree + against + unknown + failed
    if agree == total > 1:
        return "Both agree" if total == 2 else f"All {_number(total)} agree"
    if agree > 1:
        parts = [f"{_number(agree)} of {_number(total)} agree".capitalize()]
    else:
        parts = [f"The judges chose an answer that {_number(agree)} of {_number(total)} holds"]
    if against:
        parts.append(_counted(against, "objects", "object"))
    if unknown:
        parts.append(_counted(unknown, "was", "were") + " not shown to agree or object")
    if failed:
        parts.append(f"{_number(failed)} failed the check")
    return "; ".join(parts)


def _disagreement(camps: Sequence[Json]) -> str:
    held = sorted((c for c in camps if c["holders"]), key=lambda camp: -len(camp["holders"]))
    total = sum(len(camp["holders"]) for camp in held)
    if total < 2:
        return "No agreement: too few drafts came in"
    if len(held) == 1:
        everyone = "both" if total == 2 else f"all {_number(total)}"
        return f"No agreement: {everyone} hold one answer, but the judges did not back it"
    answers = [_said(camp) for camp in held]
    if len(held) <= 4 and all(answers) and len(set(answers)) == len(answers):
        sides = zip(held, answers, strict=True)
        said = (f"{_counted(len(camp['holders']), 'says', 'say')} {text}" for camp, text in sides)
        return f"No agreement: {', '.join(said)}"
    if len(held) == total:
        return f"No agreement: none of the {_number(total)} answers won the judges over"
    return f"No agreement: {' against '.join(_number(len(camp['holders'])) for camp in held)}"


def _said(camp: Json) -> str | None:
    answer = gist({"answer": camp["answer"], "text": ""}).removesuffix(".")
    if answer.lower() in ("yes", "no"):
        return answer.lower()
    return f"“{answer}”" if 0 < len(answer) <= _SHORT else None


def _of_options(reported: Json) -> str:
    first = reported["ranking"][0]
    if not reported["solution"]:
        level = [each["position"] for each in reported["ranking"] if each["place"] == 1]
        if len(level) == 1:
            return f"No agreement: option {level[0]} is ahead, but not clearly enough"
        return f"No agreement: the judges do not separate options {_listed(level)}"
    backing, against = (
        sum(votes[side] for votes in first["votes"].values()) for side in ("for", "against")
    )
    chosen = f"The judges chose “{clip(first.get('name') or gist(first), _SHORT)}”"
    if not against:
        return f"{chosen}, with no vote against"
    return f"{chosen}, by {_counted(backing, 'vote', 'votes')} to {_number(against)}"


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _counted(number: int, one: str, more: str) -> str:
    return f"{_number(number)} {one if number == 1 else more}"


def _number(number: int) -> str:
    words = _NUMBERS.split()
    return words[number] if number < len(words) else str(number)
