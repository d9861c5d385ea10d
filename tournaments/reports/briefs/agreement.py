"""Who agrees, in one line that needs no glossary. The report has it as `firmness`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tournaments.models import title_of
from tournaments.reports.briefs.wording import join_names, spell, spell_with, start_sentence
from tournaments.reports.sentences import count, gist
from tournaments.reports.shape import Camp, Found, Mover, Place
from tournaments.text.markup import shorten

_SHORT = 40  # An answer up to this long is said in the sentence.


def word_agreement(found: Found) -> str | None:
    """Gives None for a run that has neither camps nor a ranking, as one that has not ended."""
    if found.pattern == "checks_failed":
        return "No answer: none passed the check"
    if found.ranking:
        parts = [_word_options(found.ranking, decided=bool(found.solution))]
    elif not found.camps:
        return None
    elif found.solution:
        parts = [*_word_backing(found), *_word_others(found.camps)]
    else:
        parts = [*_word_split(found.camps)]
    if found.solution and (open_ := sum(each.outcome == "open" for each in found.challenges)):
        parts.append(spell_with(open_, "objection is open", "objections are open"))
    return start_sentence("; ".join(parts))


def list_movers(found: Found) -> list[Mover]:
    """Lists those who began elsewhere. A report without first drafts shows most of them too."""
    if found.first_drafts or not (found.solution and found.camps):
        return found.moved
    began = {case.author: case.answer or case.text for case in found.dissent}
    wrote = {found.solution.author, *(each.author for each in found.agreeing or [])}
    holders = (seat for camp in found.camps if camp.stance == "agrees" for seat in camp.holders)
    return [
        Mover(seat=seat, began=title_of(began.get(seat, "")))
        for seat in holders
        if seat in began or seat not in wrote
    ]


def _word_backing(found: Found) -> Iterator[str]:
    camps, moved = found.camps or [], len(list_movers(found))
    holding = sum(len(camp.holders) for camp in camps if camp.stance == "agrees")
    alone, total = holding - moved, sum(len(camp.holders) for camp in camps)
    if first := found.first_drafts:
        alone, total = first.backing, first.of
    if not alone:
        yield f"none of the {spell(total)} began with this answer"
    elif first:
        own = "its own" if alone == 1 else "their own"
        yield f"{_word_share(alone, total)} reached this answer on {own}"
    elif moved or alone == 1:
        yield f"{_word_share(alone, total)} wrote this answer"
    else:
        yield f"{_word_share(alone, total)} agree"
    if moved:
        yield spell_with(moved, "was persuaded", "were persuaded")


def _word_share(part: int, total: int) -> str:
    if part == total > 1:
        return "both" if total == 2 else f"all {spell(total)}"
    return f"{spell(part)} of {spell(total)}"


def _word_others(camps: Sequence[Camp]) -> Iterator[str]:
    def hold(*stances: str) -> int:
        held = (camp for camp in camps if camp.stance in stances)
        return sum(len({*camp.holders} - {*camp.voted_for_winner}) for camp in held)

    if voted := sum(len(camp.voted_for_winner) for camp in camps):
        yield f"{spell(voted)} wrote another but voted for this one"
    # Holding another answer is no objection: its holder may never have voted against this one.
    if others := hold("objects"):
        yield spell_with(others, "holds another answer", "hold another answer")
    if unknown := hold("unknown", "unchecked"):
        yield spell_with(unknown, "was", "were") + " not shown to agree or disagree"
    if failed := hold("failed"):
        yield f"{spell(failed)} failed the check"


def _word_split(camps: Sequence[Camp]) -> Iterator[str]:
    sound = [camp for camp in camps if camp.stance != "failed" and camp.holders]
    failed = sum(len(camp.holders) for camp in camps if camp.stance == "failed")
    if sum(len(camp.holders) for camp in sound) > 1:
        yield f"No agreement: {_word_sides(sorted(sound, key=lambda c: -len(c.holders)))}"
    elif failed:
        yield "No agreement: the judges did not back what was left"
    else:
        yield "No agreement: too few drafts came in"
    if failed:
        yield f"{spell(failed)} failed the check"


def _word_sides(held: Sequence[Camp]) -> str:
    sizes = [len(camp.holders) for camp in held]
    total = sum(sizes)
    if len(held) == 1:
        return f"{_word_share(total, total)} hold one answer, but the judges did not back it"
    answers = [_word_short_answer(camp) for camp in held]
    if len(held) <= 4 and all(answers) and len(set(answers)) == len(answers):
        sides = zip(sizes, answers, strict=True)
        return ", ".join(f"{spell_with(size, 'says', 'say')} {text}" for size, text in sides)
    if len(held) == total:
        return f"none of the {spell(total)} answers won the judges over"
    if len(held) == 2:
        return " against ".join(map(spell, sizes))
    return f"the {spell(total)} are split {spell(len(held))} ways"


def _word_short_answer(camp: Camp) -> str | None:
    answer = title_of(camp.answer or "").removesuffix(".")
    if answer.lower() in ("yes", "no"):
        return answer.lower()
    return f"“{answer}”" if 0 < len(answer) <= _SHORT else None


def _word_options(ranking: Sequence[Place], decided: bool) -> str:
    first = ranking[0]
    if not decided:
        level = [each.position for each in ranking if each.place == 1]
        if len(level) == 1:
            return f"No agreement: option {level[0]} is ahead, but not clearly enough"
        return f"No agreement: the judges do not separate options {join_names(level)}"
    backing, against = (
        sum(votes[side] for votes in first.votes.values()) for side in ("for", "against")
    )
    chosen = f"The judges chose “{shorten(first.name or gist(first), _SHORT)}”"
    if not against:
        return f"{chosen}, with no vote against"
    return f"{chosen}, by {count(backing, 'vote')} to {against}"
