"""One HTTP request with a deadline and a size limit, and what its status says about retrying."""

from __future__ import annotations

import json
import math
import re
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from judging.connections import Connections
from judging.failures import Failure, NotSent
from tournaments.protocol.replies import clip

MAX_REPLY_BYTES = 10_000_000
MAX_MESSAGE_CHARS = 600
CONNECT_SECONDS = 10.0

# 498 is Groq's "no capacity" and 529 is Anthropic's "overloaded".
_BUSY = {429, 498, 503, 529}
_HEADER_VALUE = re.compile(r"[\t -~]*")
_thread, _building = threading.local(), threading.Lock()

# Takes each chunk of a reply. It may answer with the seconds that the server has for the rest,
# which holds until it answers again, and never goes past the deadline.
Listener = Callable[[bytes], float | None]


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]  # Names are in lower case.
    text: str

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300


def send(
    method: str,
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    body: object = None,
    timeout: float,
    listener: Listener | None = None,
) -> Response:
    """Return the reply, whatever its status. Raise `Failure` if no whole reply comes in time.

    The body of a success goes to the `listener`, if there is one, and is then not kept.
    """
    request = _request(method, url, headers or {}, body, timeout)
    host = request.url.netloc.decode()
    client, connections = _client()
    request.extensions["trace"] = connections.trace
    deadline, patience = time.monotonic() + timeout, None
    try:
        with (
            connections.cut_after(timeout) as watch,
            closing(client.send(request, stream=True)) as reply,
        ):
            if not (listener and reply.is_success):
                return Response(reply.status_code, reply.headers, _read(reply, host))
            for chunk in reply.iter_bytes():
                if seconds := listener(chunk):
                    patience, watch.until = seconds, min(deadline, time.monotonic() + seconds)
            return Response(reply.status_code, reply.headers, "")
    except httpx.ConnectTimeout:
        raise NotSent(f"Could not connect to {host}: it does not answer.") from None
    except httpx.TimeoutException:
        if patience and time.monotonic() < deadline:
            message = f"The reply from {host} stalled: no more came for {patience:g} seconds."
            raise Failure(message) from None
        raise Failure(f"{host} did not finish its reply within {timeout:g} seconds.") from None
    except (httpx.ConnectError, httpx.ProxyError) as error:
        raise NotSent(shorten(f"Could not connect to {host}: {error}")) from None
    except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):
        # The library's own message would quote the header, which may be a key.
        message = f"The address or a header of the request to {host} is not valid."
        raise Failure(message, permanent=True) from None
    except httpx.HTTPError as error:
        # A protocol error quotes the offending bytes, which may echo a key.
        cause = re.split(r":? (?:bytearray\(|b['\"])", str(error))[0] or type(error).__name__
        raise Failure(shorten(f"The connection to {host} failed: {cause}")) from None


def failure_for(response: Response, message: str) -> Failure:
    """Classify an error status. Scrub `message` first: a key cut in half no longer matches."""
    status = response.status
    if 300 <= status < 400:
        message += " Redirects are not followed, so give the final address."
    retry = status in (408, 409) or status in _BUSY or status >= 500
    retry = {"true": True, "false": False}.get(response.headers.get("x-should-retry", ""), retry)
    if not retry:
        return Failure(shorten(message), permanent=True)
    return Failure(shorten(message), busy=status in _BUSY, retry_after=wait_hint(response))


def wait_hint(response: Response) -> float | None:
    """The wait that the server asks for, in seconds."""
    if (milliseconds := duration(response.headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    value = response.headers.get("retry-after", "")
    if (seconds := duration(value)) is not None:
        return seconds
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())


def duration(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and number >= 0 else None


def check_size(size: int, sender: str) -> None:
    if size > MAX_REPLY_BYTES:
        message = f"The reply from {sender} is larger than {MAX_REPLY_BYTES // 10**6} MB."
        raise Failure(message, permanent=True)


def scrub(text: str, *secrets: str) -> str:
    """Hide secrets, also where JSON has escaped them. The longest first: it may hold another."""
    for secret in sorted({each.strip() for each in secrets} - {""}, key=len, reverse=True):
        text = _scrub(text, secret)
    return text


def _scrub(text: str, secret: str) -> str:
    escaped = json.dumps(secret)[1:-1]
    pattern = "|".join(map(re.escape, (escaped.replace("/", "\\/"), escaped, secret)))
    if len(secret) < 8:
        # Local servers get placeholders such as "x", which also occur inside ordinary words.
        pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
    return re.sub(pattern, "[hidden]", text)


def shorten(message: str, limit: int = MAX_MESSAGE_CHARS) -> str:
    return clip(" ".join(message.split()), limit)


def time_limits(seconds: float) -> dict[str, float | None]:
    """For a request's `timeout` extension."""
    return httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)).as_dict()


def _client() -> tuple[httpx.Client, Connections]:
    """One for each thread: a shared pool polls all its idle connections on every request."""
    if not hasattr(_thread, "client"):
        with _building:
            _thread.client, _thread.connections = _new_client(), Connections()
    return _thread.client, _thread.connections


@cache
def certificates() -> ssl.SSLContext:
    """Loading them is nearly all that a new client costs."""
    return httpx.create_ssl_context()


def _new_client() -> httpx.Client:
    try:
        return httpx.Client(
            verify=certificates(),
            # A thread's client serves every team, so it must remember nothing.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        message = f"Verdion's proxy or certificate settings cannot be used: {error}"
        raise Failure(shorten(message), permanent=True) from None


@lru_cache(maxsize=256)
def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        valid = address.scheme in ("http", "https") and address.host
    except (httpx.InvalidURL, UnicodeError):
        valid = False
    if not valid or not 0 <= (address.port or 0) <= 65535:
        # A password or a query string may hold a secret.
        shown = shorten(re.sub(r"[^/]*@|\?.*", "", url), 200)
        message = f"{shown!r} is not a valid address. It must look like http://host:port/path."
        raise Failure(message, permanent=True)
    return address


def _request(
    method: str, url: str, headers: Mapping[str, str], body: object, timeout: float
) -> httpx.Request:
    address = _address(url)
    sent = {"user-agent": "verdion", "accept": "application/json", "accept-encoding": "identity"}
    if body is not None:
        sent["content-type"] = "application/json"
    for name, value in headers.items():
        if not _HEADER_VALUE.fullmatch(value):
            raise Failure(
                f"The {name} header for {address.netloc.decode()} holds a line break or a "
                "character outside ASCII. If it is a key, enter it again.",
                permanent=True,
            )
        sent[name.lower()] = value.strip()
    return httpx.Request(
        method,
        address,
        headers=sent,
        content=body if isinstance(body, bytes | None) else json.dumps(body).encode(),
        extensions={"timeout": time_limits(timeout)},
    )


def _read(reply: httpx.Response, host: str) -> str:
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk
        check_size(len(content), host)
    return content.decode("utf-8-sig", "replace")
