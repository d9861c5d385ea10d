import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from judging.connections import Connections
from judging.transport import MAX_REPLY_BYTES, Response, failure_for, scrub, send, wait_hint
from tests.judging.providers.shapes import KEY, failure_of, kind
from tests.support.server import Reply


def test_json_goes_out_and_any_status_comes_back(server):
    server.play(Reply("té", 418, {"X-Note": "hi"}))
    response = send("POST", server.url, headers={"X-A": "b"}, body={"a": "é\ud800"}, timeout=20)
    assert (response.status, response.text, response.headers["x-note"]) == (418, "té", "hi")
    [request] = server.requests
    assert request.body == {"a": "é\ud800"}
    assert (request.headers["x-a"], request.headers["content-type"]) == ("b", "application/json")


def test_a_byte_order_mark_and_broken_bytes_are_survived(server):
    server.play(b"\xef\xbb\xbfa\xff")
    assert send("GET", server.url, timeout=20).text == "a\ufffd"


def test_redirects_are_not_followed(server):
    server.play(Reply("", 307, {"location": f"{server.url}/other"}))
    assert send("GET", server.url, timeout=20).status == 307
    assert len(server.requests) == 1


def test_connections_are_kept_but_cookies_and_deadlines_are_not(server):
    def slow(handler):
        server.closing.wait(0.6)
        return "late"

    server.play(Reply("", 200, {"set-cookie": "team=1", "connection": "keep-alive"}), slow)
    send("GET", server.url, timeout=0.5)
    assert send("GET", server.url, timeout=20).text == "late"
    first, second = server.requests
    assert first.client_port == second.client_port
    assert "cookie" not in second.headers


def test_64_calls_are_in_flight_at_once(server):
    everyone = threading.Barrier(64, timeout=20)

    def echo(handler):
        everyone.wait()
        return handler.received.body

    server.play(echo)
    with ThreadPoolExecutor(64) as pool:
        replies = pool.map(lambda n: send("POST", server.url, body=n, timeout=30), range(64))
        assert [int(reply.text) for reply in replies] == list(range(64))


@pytest.mark.parametrize(
    ("opening", "drip"),
    [(b"", b""), (b"HTTP/1.1 200 OK\r\nx-slow: ", b"a"), (b"HTTP/1.1 200 OK\r\n\r\n", b"\n")],
    ids=["silence", "headers", "body"],
)
def test_the_deadline_holds_against_dripping_bytes(server, opening, drip):
    def never_finish(handler):
        handler.wfile.write(opening)
        while not server.closing.wait(0.01):
            handler.wfile.write(drip)

    server.play(never_finish)
    failure = failure_of(send, "GET", server.url, timeout=0.15)
    assert kind(failure) == "retry"
    assert "within 0.15 seconds" in str(failure)


def test_a_huge_reply_is_refused(server):
    server.play(b"x" * (MAX_REPLY_BYTES + 1))
    assert "10 MB" in str(failure_of(send, "GET", server.url, timeout=20))


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nshort",
        b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\n\r\nnot gzip",
        f"not http {KEY}\r\n\r\n".encode(),
    ],
)
def test_a_broken_reply_names_the_host(server, raw):
    def write(handler):
        handler.wfile.write(raw)

    server.play(write)
    failure = failure_of(send, "GET", server.url, timeout=20)
    assert kind(failure) == "retry"
    assert f"127.0.0.1:{server.server_port}" in str(failure)
    assert KEY not in str(failure)


def test_a_refused_connection_names_the_host():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{reserved.getsockname()[1]}"
        failure = failure_of(send, "GET", f"http://me:secret@{host}/", timeout=2)
    assert kind(failure) == "retry"
    assert f"Could not connect to {host}" in str(failure)


@pytest.mark.parametrize(
    "url", ["", "/v1", "host:1", "ftp://me:secret@host", "http://", "http://h:x?key=secret"]
)
def test_an_invalid_address_is_permanent(url):
    failure = failure_of(send, "GET", url, timeout=20)
    assert kind(failure) == "permanent"
    assert "not a valid address" in str(failure)
    assert "secret" not in str(failure)


@pytest.mark.parametrize("headers", [{"k": "secret\nx"}, {"k": "secret…"}, {"a b": "secret"}])
def test_an_invalid_header_is_permanent_and_not_quoted(server, headers):
    failure = failure_of(send, "GET", server.url, headers=headers, timeout=20)
    assert kind(failure) == "permanent"
    assert "127.0.0.1" in str(failure)
    assert "secret" not in str(failure)


@pytest.mark.parametrize(
    ("status", "headers", "expected"),
    [
        *[(status, {}, "permanent") for status in (301, 400, 401, 402, 403, 404, 413, 422)],
        *[(status, {}, "retry") for status in (408, 409, 500, 502, 504)],
        *[(status, {}, "busy") for status in (429, 498, 503, 529)],
        (400, {"x-should-retry": "true"}, "retry"),
        (503, {"x-should-retry": "false"}, "permanent"),
    ],
)
def test_statuses(status, headers, expected):
    assert kind(failure_for(Response(status, headers, ""), "No.")) == expected


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "9"}, 0.25),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        *[({"retry-after": value}, None) for value in ("", "soon", "-1", "nan", "inf")],
    ],
)
def test_wait_hints(headers, seconds):
    assert failure_for(Response(429, headers, ""), "No.").retry_after == seconds


def test_a_date_is_a_wait_from_now(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 0)
    assert wait_hint(Response(429, {"retry-after": "Thu, 01 Jan 1970 00:01:00 GMT"}, "")) == 60


@pytest.mark.parametrize(
    ("text", "secret", "expected"),
    [
        (f"a{KEY}b", KEY, "a[hidden]b"),
        (KEY.replace("/", "\\/"), KEY, "[hidden]"),
        ("max_tokens for key x", "x", "max_tokens for key [hidden]"),
        ("text", "", "text"),
    ],
)
def test_scrub(text, secret, expected):
    assert scrub(text, secret) == expected


def test_a_silent_connection_is_kept_alive(server):
    connections = Connections()
    with httpx.Client() as client:
        server.play(Reply("", 200, {"connection": "keep-alive"}))
        reply = client.get(server.url, extensions={"trace": connections.trace})
        opened = reply.extensions["network_stream"].get_extra_info("socket")
        assert opened.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
        assert opened.getsockopt(socket.IPPROTO_TCP, idle) == 60
