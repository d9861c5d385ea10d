"""How firm a result is, in words that need no glossary."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.models import title_of
from tournaments.protocol.replies import clip
from tournaments.reports.sentences import gist
from tournaments.reports.shape import Camp, Found, Place

_NUMBERS = "none one two three four five six seven eight nine ten eleven twelve"
_SHORT = 40  # An answer up to this long is said in the sentence.


def firmness(found: Found) -> str | None:
    """Gives None for a run that has neither camps nor a ranking, as one that has not ended."""
    if found.pattern == "checks_failed":
        return "No answer: none passed the check"
    if found.ranking:
        return _of_options(found.ranking, decided=bool(found.solution))
    if not found.camps:
        return None
    if found.solution:
        return _agreement(found.camps)
    camps = [camp for camp in found.camps if camp.stance != "failed"]
    failed = sum(len(camp.holders) for camp in found.camps if camp not in camps)
    if not failed:
        return _disagreement(camps)
    said = "No agreement: the judges did not back what was left"
    if sum(len(camp.holders) for camp in camps) > 1:
        said = _disagreement(camps)
    return f"{said}; {_number(failed)} failed the check"


def _agreement(camps: Sequence[Camp]) -> str:
    agree, against, unknown, failed = (
        sum(len(camp.holders) for camp in camps if camp.stance == stance)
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


def _disagreement(camps: Sequence[Camp]) -> str:
    held = sorted((c for c in camps if c.holders), key=lambda camp: -len(camp.holders))
    total = sum(len(camp.holders) for camp in held)
    if total < 2:
        return "No agreement: too few drafts came in"
    if len(held) == 1:
        everyone = "both" if total == 2 else f"all {_number(total)}"
        return f"No agreement: {everyone} hold one answer, but the judges did not back it"
    answers = [_said(camp) for camp in held]
    if len(held) <= 4 and all(answers) and len(set(answers)) == len(answers):
        sides = zip(held, answers, strict=True)
        said = (f"{_counted(len(camp.holders), 'says', 'say')} {text}" for camp, text in sides)
        return f"No agreement: {', '.join(said)}"
    if len(held) == total:
        return f"No agreement: none of the {_number(total)} answers won the judges over"
    return f"No agreement: {' against '.join(_number(len(camp.holders)) for camp in held)}"


def _said(camp: Camp) -> str | None:
    answer = title_of(camp.answer or "").removesuffix(".")
    if answer.lower() in ("yes", "no"):
        return answer.lower()
    return f"“{answer}”" if 0 < len(answer) <= _SHORT else None


def _of_options(ranking: Sequence[Place], decided: bool) -> str:
    first = ranking[0]
    if not decided:
        level = [each.position for each in ranking if each.place == 1]
        if len(level) == 1:
            return f"No agreement: option {level[0]} is ahead, but not clearly enough"
        return f"No agreement: the judges do not separate options {_listed(level)}"
    backing, against = (
        sum(votes[side] for votes in first.votes.values()) for side in ("for", "against")
    )
    chosen = f"The judges chose “{clip(first.name or gist(first), _SHORT)}”"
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
