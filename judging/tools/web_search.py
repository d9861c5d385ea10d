"""`web`: a search through SearXNG, Brave or Tavily."""

from __future__ import annotations

import html
import json
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.conf import settings

from judging import transport
from judging.failures import Failure, bad_input_fails
from rings.models import SearchService

SECONDS, RESULTS, MAX_QUERY, MAX_LINK = 30, 8, 400, 2_000
_TRIES, _LONGEST_WAIT = 4, 5
# SearXNG's limiter turns away a request that lacks any of these.
_FOR_SEARXNG = {
    "accept": "application/json, text/html;q=0.1",
    "accept-encoding": "gzip",
    "accept-language": "en",
}


@dataclass(frozen=True)
class Result:
    title: str
    link: str
    snippet: str


def search(service: SearchService, query: str) -> list[Result]:
    if not 0 < len(query := " ".join(query.split())) <= MAX_QUERY:
        raise Failure(f"Give the words to search for, in up to {MAX_QUERY} characters.")
    with bad_input_fails():
        key = service.key()
    # A Ring's authors search at one moment, and a cheap plan allows one search a second.
    for tried in range(1, _TRIES + 1):
        reply = _send(service, key, query)
        if reply.status != 429 or tried == _TRIES:
            break
        time.sleep(min(_LONGEST_WAIT, transport.wait_hint(reply) or settings.RETRY_SECONDS * tried))
    if reply.status == 403 and service.api == "searxng":
        raise Failure("SearXNG refuses. Its setting search.formats has to include json.")
    if reply.status == 429 and service.api == "searxng":
        raise Failure(
            "SearXNG's limiter refuses, as it does after four searches an hour by a program. Add "
            "this server's address to pass_ip in its limiter.toml, or turn the limiter off."
        )
    said = transport.scrub(reply.text, key)
    if reply.status != 200:
        raise Failure(
            transport.shorten(f"The search failed with status {reply.status}. {said}", 300)
        )
    try:
        return _results(service.api, json.loads(said))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Failure("The search service sent something other than a list of results.") from None


def _send(service: SearchService, key: str, query: str) -> transport.Response:
    headers = {"authorization": f"Bearer {key}"} if key else {}
    if service.api == "tavily":
        body = {"query": query, "max_results": RESULTS}
        url = f"{service.address}/search"
        return transport.send("POST", url, headers=headers, body=body, timeout=SECONDS)
    if service.api == "brave":
        headers = {"x-subscription-token": key}
        path = f"/web/search?{urlencode({'q': query, 'count': RESULTS})}"
    else:
        headers |= _FOR_SEARXNG
        path = f"/search?{urlencode({'q': query, 'format': 'json'})}"
    return transport.send("GET", service.address + path, headers=headers, timeout=SECONDS)


def _results(api: str, said: dict[str, Any]) -> list[Result]:
    # Brave leaves `web` out when it finds nothing.
    listed = (said.get("web") or {}).get("results", []) if api == "brave" else said["results"]
    if not listed and said.get("unresponsive_engines"):
        raise Failure("Nothing was found, but some of the search engines did not answer.")
    found = (
        Result(
            _plain(each.get("title"), 150),
            each["url"],
            _plain(each.get("description" if api == "brave" else "content"), 400),
        )
        for each in listed
        if re.fullmatch(rf"https?://\S{{1,{MAX_LINK}}}", each.get("url") or "")
    )
    return list(found)[:RESULTS]


def _plain(text: str | None, most: int) -> str:
    return transport.shorten(html.unescape(re.sub(r"</?(?:strong|b)>", "", text or "")), most)
