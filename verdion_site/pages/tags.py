"""Tags and filters that every template has."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django import template
from django.template.defaultfilters import date
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from tournaments.models import title_of
from tournaments.protocol.history import Missing
from tournaments.reports import check_text, sentences
from tournaments.reports.briefs.wording import below_headline
from tournaments.reports.shape import Finding, Place
from tournaments.text import citation_marks, markup
from tournaments.text.code_blocks import fenced
from tournaments.text.markdown_html import to_html

register = template.Library()

for words in (
    *(sentences.count, sentences.weight, sentences.money, sentences.cost, sentences.headline),
    *(sentences.about, sentences.why_about),
    *(
        sentences.grounds,
        sentences.ending,
        sentences.round_title,
        sentences.side,
        sentences.verdict,
    ),
    *(sentences.vote, sentences.move, sentences.gap, sentences.gist, sentences.kept, title_of),
    sentences.quote,
):
    register.filter(words.__name__, words)


register.filter("below_headline", below_headline)
register.filter("mark_of", citation_marks.mark_of)
register.filter("word_certainty", citation_marks.word_certainty)
register.filter("check_outcome", check_text.outcome)
register.filter("check_title", check_text.title)
register.filter("saving", sentences.saving)
register.filter("pattern_in_words", sentences.pattern)


@register.filter
def markdown(text: str, tested: Sequence[int] | None = None) -> SafeString:
    """`tested` has the places of the fenced blocks that a check ran, counted from 1."""
    codes = [b.code for n, b in enumerate(fenced(text), 1) if n in tested] if tested else []
    html = to_html(text, tuple(codes))
    return format_html('<div class="prose" hx-disable>{}</div>', mark_safe(html))


@register.filter
def plain(text: str) -> str:
    """Strips the Markdown that models write in short fields, though nobody asked them to."""
    return "\n".join(map(markup.plain, text.splitlines())).strip() or text


@register.filter
def not_lines_of(points: list[str] | None, text: str) -> list[str]:
    """A short draft's key points are often its whole text, which is then not shown twice."""
    if not points:
        return []
    lines = set(map(markup.plain, text.splitlines()))
    return [point for point in points if markup.plain(point) not in lines]


@register.filter
def money_like(amount: Decimal, rows: list[dict[str, Any]]) -> str:
    """Gives an amount as many decimals as any row of its column needs."""
    fine = any(0 < row["usd"] < Decimal("0.1") for row in rows)
    return (
        f"${amount:,.4f}"
        if fine and not 0 < amount < Decimal("0.0001")
        else sentences.money(amount)
    )


@register.filter
def typed_at(typed: dict[int, str] | None, number: int) -> str:
    return typed.get(number, "") if typed else ""


@register.filter
def at(mapping: dict[str, Any], key: str) -> Any:
    return mapping[key]


@register.filter
def is_flawed(finding: Finding | dict[str, Any]) -> bool:
    return Finding.model_validate(finding).flawed


@register.filter
def voters(ranking: list[Place]) -> set[str]:
    """Says which of models and people voted on any option."""
    return {who for each in ranking for who, votes in each.votes.items() if any(votes.values())}


@register.filter
def has_ties(ranking: list[Place]) -> bool:
    return any(each.tied for each in ranking)


@register.filter
def of_ballots(gaps: list[Missing]) -> bool:
    return any(gap.work == "judge" for gap in gaps)


@register.filter
def below_title(text: str) -> str:
    """Drops a plain first paragraph that the page's heading already gives in full."""
    first, _, rest = text.strip().partition("\n\n")
    return rest if first == title_of(text) and not has_marks(first) else text


@register.filter
def has_marks(text: str) -> bool:
    """Says whether Markdown may hide some of what was typed, as it does the stars in 2*3*4."""
    return bool(set(text) & set("*_`$\\[|~&#"))


@register.filter
def moment(when: datetime) -> SafeString:
    """Shows a time in UTC, until the page's script puts it in the reader's own time."""
    return format_html(
        '<time datetime="{}">{} UTC</time>', when.isoformat(), date(when, "j M, H:i")
    )


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
def piece(name: str, /, **values: Hashable) -> SafeString:
    """Includes a template that sees only these values, so that equal ones are drawn only once."""
    return _draw_piece(name, **values)


@lru_cache(maxsize=4096)
def _draw_piece(name: str, /, **values: Hashable) -> SafeString:
    return render_to_string(name, values)
