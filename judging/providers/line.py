"""The line to one provider for one call: JSON out, JSON or a stream back, and a record of both."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from judging.failures import Failure, NotSent
from judging.providers import sign_in
from judging.providers.calls import Exchange, Prompt
from judging.providers.errors import error_in
from judging.providers.loose_json import parse
from judging.providers.streams import Assembly, Stream
from judging.providers.tally import Tally
from judging.transport import Listener, Response, scrub, send, shorten
from rings.config.endpoints import Endpoint
from rings.text import storable

# A shorter key may be a placeholder such as "none", which an honest answer can contain.
_REAL_KEY_CHARS = 16


class Line:
    """A resend, a continuation or a further page shares the deadline of the first request."""

    def __init__(self, endpoint: Endpoint, timeout: float, exchange: Exchange) -> None:
        self.endpoint, self.exchange = endpoint, exchange
        self._timeout, self._start = timeout, time.monotonic()
        self._secrets = endpoint.secrets

    def get(self, url: str, headers: Mapping[str, str]) -> dict[str, Any]:
        response = self._send("GET", url, headers)
        self.exchange.response = self.hide(response.text)
        data = parse(response.text)
        if response.status == 200 and isinstance(data, list):  # Together's list of models.
            data = {"data": data}
        return self._checked(response, data)

    def post(
        self,
        url: str,
        headers: Mapping[str, str],
        body: dict[str, Any],
        prompt: Prompt,
        assembly: Assembly,
    ) -> dict[str, Any]:
        """The whole reply, streamed or not. Whatever comes is recorded and counted."""
        self.exchange.request, self.exchange.response = self.hide(_record(body, prompt)), ""
        stream = Stream(assembly, prompt.idle_seconds, self._teller(prompt.on_text))
        tally = Tally(self.exchange, prompt, stream)
        try:
            response = self._send("POST", url, headers, json.dumps(body).encode(), tally.hear)
        except Failure as failure:
            if not stream.over:
                _, data = self._take(stream, "")
                # What is wrong for good, such as an address or a header, is found before sending.
                unsent = isinstance(failure, NotSent) or failure.permanent
                tally.close(data, cut_off=not unsent)
                raise
            response = Response(200, {}, "")  # All that was lost is the close of the connection.
        text, data = self._take(stream, response.text)
        tally.close(data)
        reply = self._checked(replace(response, text=text), data)
        if stream.frames.damaged:
            raise Failure("The provider's stream broke off, or a part of it could not be read.")
        return reply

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
        return scrub(storable(text), *self._secrets)

    def hide_in_answer(self, text: str) -> str:
        return scrub(storable(text), *self._real_secrets())

    def _real_secrets(self) -> list[str]:
        return [each.strip() for each in self._secrets if len(each) >= _REAL_KEY_CHARS]

    def _teller(self, on_text: Callable[[str], None] | None) -> Callable[[str], None] | None:
        if on_text is None:
            return None

        def tell(text: str) -> None:
            text = self.hide_in_answer(text)
            # Half a key would not be recognised, so it waits for the next words.
            for secret in self._real_secrets():
                sizes = (n for n in range(len(secret), 3, -1) if text.endswith(secret[:n]))
                text = text[: len(text) - next(sizes, 0)]
            on_text(text)

        return tell

    def _take(self, stream: Stream, text: str) -> tuple[str, Any]:
        """Records the reply, and returns its text and its JSON."""
        if (whole := stream.finish()) is None:
            text = text or stream.frames.rest
            data = parse(text)
        else:
            # By way of JSON, which joins the halves of a character that two frames shared.
            data = parse(json.dumps(whole))
            text = json.dumps(data, ensure_ascii=False)
        self.exchange.response = self.hide(text)
        return text, data

    def _checked(self, response: Response, data: Any) -> dict[str, Any]:
        """The reply's JSON object, unless it reports an error."""
        if failure := error_in(response, data, *self._secrets):
            raise failure
        if not response.text.strip():
            # DeepSeek pads a queued call with blank lines, and hangs up if its turn never comes.
            raise Failure("The provider closed the call without a reply.", busy=True)
        if not isinstance(data, dict):
            raise self.strange("is not a JSON object")
        return data

    def _send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None = None,
        listener: Listener | None = None,
    ) -> Response:
        if query := self.endpoint.query:
            url += ("&" if "?" in url else "?") + query
        headers = {**headers, **self.endpoint.headers}
        if self.endpoint.sign_in:
            try:
                proof = sign_in.proof(self.endpoint.sign_in, method, url, body)
            except Failure as failure:
                raise NotSent(str(failure), **vars(failure)) from None
            headers |= proof.headers
            self._secrets += proof.secrets
        left = self._timeout - round(time.monotonic() - self._start, 1)
        if left <= 0:
            raise NotSent(f"The provider did not finish within {self._timeout:g} seconds.")
        return send(method, url, headers=headers, body=body, timeout=left, listener=listener)


def _record(body: dict[str, Any], prompt: Prompt) -> str:
    """A picture's megabytes would be stored again with every call."""
    text = json.dumps(body, ensure_ascii=False)
    for picture in prompt.pictures:
        text = text.replace(f'{picture.base64}"', f'[a picture of {len(picture.data):,} bytes]"')
    return text
