"""The line to one provider for one call: JSON out, JSON back, and a record of both."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from typing import Any

from judging.failures import Failure
from judging.providers.calls import Endpoint, Exchange
from judging.providers.errors import error_in
from judging.providers.loose_json import parse
from judging.transport import Response, scrub, send, shorten
from rings.text import storable


class Line:
    """A resend, a continuation or a further page shares the deadline of the first request."""

    def __init__(self, endpoint: Endpoint, timeout: float, exchange: Exchange) -> None:
        self.endpoint, self.exchange = endpoint, exchange
        self._timeout, self._start = timeout, time.monotonic()

    def get(self, url: str, headers: Mapping[str, str]) -> dict[str, Any]:
        return self.checked(self._send("GET", url, headers, None))

    def post(self, url: str, headers: Mapping[str, str], body: dict[str, Any]) -> Response:
        self.exchange.request = self.hide(json.dumps(body, ensure_ascii=False))
        return self._send("POST", url, headers, body)

    def checked(self, response: Response) -> dict[str, Any]:
        """The reply's JSON object, unless it reports an error."""
        data = parse(response.text)
        if failure := error_in(response, data, self.endpoint.key):
            raise failure
        if not response.text.strip():
            # DeepSeek pads a queued call with blank lines, and hangs up if its turn never comes.
            raise Failure("The provider closed the call without a reply.", busy=True)
        if not isinstance(data, dict):
            raise self.strange("is not a JSON object")
        return data

    def strange(self, fault: str) -> Failure:
        return Failure(
            f"The provider's reply {fault}. Check that its address serves the "
            f"{self.endpoint.api} API. It sent: {shorten(self.exchange.response, 200)}"
        )

    def listed(self, page: dict[str, Any], member: str) -> list[Any]:
        """The entries of a model listing. Servers without models may send null for the list."""
        entries = page.get(member, False)
        if entries is not None and not isinstance(entries, list):
            raise self.strange("is not a list of models")
        return entries or []

    def hide(self, text: str) -> str:
        return scrub(storable(text), self.endpoint.key)

    def _send(self, method: str, url: str, headers: Mapping[str, str], body: object) -> Response:
        self.exchange.response = ""
        left = self._timeout - round(time.monotonic() - self._start, 1)
        if left <= 0:
            raise Failure(f"The provider did not finish within {self._timeout:g} seconds.")
        response = send(method, url, headers=headers, body=body, timeout=left)
        self.exchange.response = self.hide(response.text)
        return response
