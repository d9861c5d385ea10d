"""One page from the web, within a deadline and a size, with every redirect checked."""

from __future__ import annotations

import time
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.metadata import version

import httpx

from judging import transport
from judging.connections import Connections
from judging.failures import Failure
from judging.tools import addresses

SECONDS, MAX_BYTES, MAX_REDIRECTS = 30.0, 20_000_000, 5
_HEADERS = {"accept": "*/*", "accept-encoding": "gzip"}
_TOO_LARGE = f"The page is larger than {MAX_BYTES // 10**6} MB."


@dataclass(frozen=True)
class Download:
    url: httpx.URL  # after any redirects
    type: str
    charset: str | None
    content: bytes


def download(link: str, allowed: Collection[str]) -> Download:
    deadline = time.monotonic() + SECONDS
    try:
        url = httpx.URL(link)
        for _ in range(MAX_REDIRECTS + 1):
            reply, content = _get(url, addresses.checked(url, allowed), deadline)
            if not reply.has_redirect_location:
                break
            url = url.join(reply.headers["location"])
        else:
            raise Failure(f"The page redirects more than {MAX_REDIRECTS} times.")
    except (httpx.InvalidURL, ValueError):
        raise Failure("The link, or one that it redirects to, is not valid.") from None
    except httpx.TimeoutException:
        raise Failure(f"The page did not come within {SECONDS:g} seconds.") from None
    except (httpx.HTTPError, zlib.error) as error:
        raise Failure(transport.shorten(f"The page could not be loaded: {error}")) from None
    if not reply.is_success:
        raise Failure(f"{url.host} answered with status {reply.status_code}.")
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Download(url, kind, reply.charset_encoding, content)


def direct() -> httpx.BaseTransport:
    """Never through a proxy, which would resolve the name again."""
    return httpx.HTTPTransport(verify=transport.certificates())


def _get(url: httpx.URL, checked: list[str], deadline: float) -> tuple[httpx.Response, bytes]:
    *earlier, last = checked
    for address in earlier:
        try:
            return _get_from(address, url, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return _get_from(last, url, deadline)


def _get_from(address: str, url: httpx.URL, deadline: float) -> tuple[httpx.Response, bytes]:
    left, connections = max(0.001, deadline - time.monotonic()), Connections()
    request = httpx.Request(
        "GET",
        url.copy_with(host=address),
        headers=_HEADERS | {"host": url.netloc.decode(), "user-agent": _name_agent()},
        extensions={
            "sni_hostname": url.raw_host.decode(),
            "timeout": transport.time_limits(left),
            "trace": connections.trace,
        },
    )
    with direct() as line, connections.cut_after(left):
        reply = line.handle_request(request)
        return reply, _body(reply) if reply.is_success else b""


def _name_agent() -> str:
    """Sites such as Wikipedia turn away a program that does not say what it is."""
    about = "a bot that reads the pages that its users link to"
    return f"Verdion/{version('verdion')} ({about}) httpx/{httpx.__version__}"


def _body(reply: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in reply.iter_raw():
        content += chunk
        if len(content) > MAX_BYTES:
            raise Failure(_TOO_LARGE)
    # Not by httpx, which sets no limit on what comes out.
    if reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip"):
        content[:] = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(content, MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Failure(_TOO_LARGE)
    return bytes(content)
