"""Tags and filters that every template has."""

from __future__ import annotations

from datetime import datetime

from django import template
from django.template.defaultfilters import date
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from tournaments import wording
from tournaments.models import title_of
from tournaments.pages.markdown import to_html

register = template.Library()

for words in (
    *(wording.count, wording.weight, wording.money, wording.cost, wording.headline),
    *(wording.grounds, wording.ending, wording.round_title, wording.side, wording.verdict),
    *(wording.vote, wording.move, wording.gap, wording.gist, wording.kept, title_of),
):
    register.filter(words.__name__, words)


@register.filter
def markdown(text: str) -> SafeString:
    return format_html('<div class="prose" hx-disable>{}</div>', mark_safe(to_html(text)))


@register.filter
def below_title(text: str) -> str:
    """Less a plain first paragraph that the page's heading already gives in full."""
    first, _, rest = text.strip().partition("\n\n")
    return rest if first == title_of(text) and not has_marks(first) else text


@register.filter
def has_marks(text: str) -> bool:
    """Whether Markdown may hide some of what was typed, as it does the stars in 2*3*4."""
    return bool(set(text) & set("*_`$\\[|~&#"))


@register.filter
def moment(when: datetime) -> SafeString:
    """In UTC, until the page's script puts it in the reader's own time."""
    return format_html(
        '<time datetime="{}">{} UTC</time>', when.isoformat(), date(when, "j M, H:i")
    )


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )
