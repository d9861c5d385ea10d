"""A brief cut down for a letter, and further for a chat channel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rings.letters import Paragraph, quote
from tournaments.reports.briefs.brief import Brief, Remark
from tournaments.reports.sentences import gist
from tournaments.text.markup import shorten

_LETTER = 1500
# With these, the longest notice fits Discord's 2,000 characters.
_LINE, _LINES = 220, 3


def word_letter(brief: Brief) -> Iterator[Paragraph]:
    point = brief.point
    yield f"{point.label}:"
    if said := "\n\n".join(filter(None, [point.line, point.text.strip()])):
        yield quote(shorten(said, _LETTER))
    yield from (point.note, *brief.decisions)
    if trust := brief.trust:
        yield f"How far to trust it: {trust.word}. {trust.advice}"
        yield f"{trust.headline}." if trust.headline else ""
        yield from (part for reason in trust.reasons for part in _set_apart(reason))
    for side in brief.sides:
        choose = f"\nChoose this if: {side.choose_if}" if side.choose_if else ""
        yield from (f"Side {side.name}. {side.holders}:", quote(side.conclusion + choose))
    if brief.against or brief.unopposed:
        yield f"{brief.against_title}: {'' if brief.against else brief.unopposed}".strip()
        yield from (part for remark in brief.against for part in _set_apart(remark))
    if brief.questions:
        yield f"{brief.questions_title}:"
        yield quote("\n".join(f"{each.label}: {each.text}" for each in brief.questions))


def word_notice(brief: Brief) -> Iterator[str]:
    """What does not fit is counted by its kind, so that nothing goes unmentioned."""
    point = brief.point
    said = point.line or (gist(point.solution) if point.solution else point.note)
    lines = [f"{point.label}: {said}"]
    if trust := brief.trust:
        lines.append(f"How far to trust it: {trust.word}. {trust.headline}")
    if brief.sides:
        room = _LINE // len(brief.sides)
        lines.append(f"Sides: {' / '.join(shorten(s.conclusion, room) for s in brief.sides)}")
    lines += map(str, brief.against[:_LINES])
    yield from (shorten(line, _LINE + 20) for line in lines)
    if rest := Counter(remark.label.lower() for remark in brief.against[_LINES:]):
        yield f"Also against it: {', '.join(f'{label} ({n})' for label, n in rest.items())}"


def _set_apart(remark: Remark) -> Iterator[Paragraph]:
    yield f"{remark.label}: {remark.text}" if remark.label else remark.text
    if remark.quote:
        yield quote(remark.quote)
