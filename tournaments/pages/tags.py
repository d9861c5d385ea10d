"""Tags and filters that every template has."""

from __future__ import annotations

from django import template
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


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )
