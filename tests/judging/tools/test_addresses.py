"""Where a download may go. The resolver and the transport are stand-ins: nothing connects."""

import gzip
from types import SimpleNamespace

import httpx
import pytest

from judging.failures import Failure
from judging.tools import addresses, downloads

PUBLIC = "93.184.216.34"
INSIDE = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
    *("100.64.0.1", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1"),
    *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


@pytest.fixture(autouse=True)
def net(monkeypatch):
    net = SimpleNamespace(names={"site.example": [PUBLIC]}, pages={}, sent=[])

    def answer(request):
        net.sent.append(request)
        status, headers, body = net.pages.get(request.url.path, (200, {}, b"Hello"))
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(body))

    monkeypatch.setattr(addresses, "resolve", lambda host: net.names.get(host, [host]))
    monkeypatch.setattr(downloads, "direct", lambda: httpx.MockTransport(answer))
    return net


@pytest.mark.parametrize("address", INSIDE)
def test_an_address_inside_is_refused_alone_among_others_and_after_a_redirect(net, address):
    net.names |= {"in.example": [address], "mixed.example": [PUBLIC, address]}
    literal = f"[{address}]" if ":" in address else address
    for host in "in.example", "mixed.example", literal:
        net.pages["/"] = 302, {"location": f"http://{host}/x"}, b""
        for link in f"http://{host}/x", "http://site.example/":
            with pytest.raises(Failure, match="not on the public internet"):
                downloads.download(link, [])
    assert {request.url.host for request in net.sent} == {PUBLIC}


def test_it_connects_to_the_address_that_was_checked_under_the_links_name(net):
    assert downloads.download("https://site.example:8443/a?b=1", []).content == b"Hello"
    (sent,) = net.sent
    assert str(sent.url) == f"https://{PUBLIC}:8443/a?b=1"
    assert sent.headers["host"] == "site.example:8443"
    assert sent.extensions["sni_hostname"] == "site.example"


def test_an_allowed_host_is_that_host_and_port_alone(net):
    net.names |= {"wiki.example": ["10.0.0.5"], "sub.wiki.example": ["10.0.0.5"]}
    for allowed in "Wiki.example", "wiki.example:80":
        assert downloads.download("http://wiki.example/", [allowed]).content == b"Hello"
    for link in "http://wiki.example:81/", "http://sub.wiki.example/", "http://10.0.0.5/":
        with pytest.raises(Failure, match="not on the public internet"):
            downloads.download(link, ["wiki.example:80"])
    with pytest.raises(Failure, match="has allowed that host, but not its port 81"):
        downloads.download("http://wiki.example:81/", ["wiki.example:80"])


@pytest.mark.parametrize(
    ("page", "fault"),
    [
        ((302, {"location": "/"}, b""), "redirects more than 5 times"),
        ((302, {"location": "ftp://site.example/"}, b""), "Only http and https"),
        ((302, {"location": "http://a:b@site.example/"}, b""), "name or password"),
        ((302, {"location": "http://site.example:x/"}, b""), "not valid"),
        ((404, {}, b"Gone"), "status 404"),
        ((200, {}, b"x" * 101), "larger than"),
        ((200, {"content-encoding": "gzip"}, gzip.compress(b"x" * 5000)), "larger than"),
        ((200, {"content-encoding": "gzip"}, b"not packed"), "could not be loaded"),
    ],
)
def test_a_bad_page_names_its_fault(net, monkeypatch, page, fault):
    monkeypatch.setattr(downloads, "MAX_BYTES", 100)
    net.pages["/"] = page
    with pytest.raises(Failure, match=fault):
        downloads.download("http://site.example/", [])
