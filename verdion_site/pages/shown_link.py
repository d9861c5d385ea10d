"""Show a link once, for someone to pass on by hand."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers


def make_full_address(request: HttpRequest, path: str) -> str:
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path


def draw_link(request: HttpRequest, path: str, title: str, words: str, back: str) -> HttpResponse:
    shown = {
        "address": make_full_address(request, path),
        "title": title,
        "words": words,
        "back": back,
        "stored_draft": request.session.pop("stored_draft", ""),
    }
    response = render(request, "links/copy.html", shown)
    add_never_cache_headers(response)
    return response
