"""The filters that prompts have, besides Django's own."""

from django import template

from tournaments.text.citation_marks import mark_of

register = template.Library()
register.filter("mark_of", mark_of)
