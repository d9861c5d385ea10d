"""The filters that prompts have, besides Django's own."""

from django import template

from tournaments.scheduler.briefs import reader_name
from tournaments.text.citation_marks import mark_of
from tournaments.text.json_text import is_schema

register = template.Library()
register.filter("mark_of", mark_of)
register.filter("reader_name", reader_name)
register.filter("is_schema", is_schema)
