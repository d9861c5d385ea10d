"""Show a link once, for someone to pass on by hand."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers


def link_to_copy(
    request: HttpRequest, path: str, title: str, words: str, back: str
) -> HttpResponse:
    address = (
        settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )
    shown = {"address": address, "title": title, "words": words, "back": back}
    response = render(request, "links/copy.html", shown)
    add_never_cache_headers(response)
    return response
