"""Where `fetch` may connect: to public addresses, and to the hosts that a site admin allowed."""

from __future__ import annotations

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from judging.failures import Failure

_NAT64, _UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")
_AZURE_HOST = IPv4Address("168.63.129.16")  # public by its number, but each machine's own


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def checked(url: httpx.URL, allowed: Collection[str]) -> list[str]:
    """Connect to these and not to the name, which could resolve otherwise a second time."""
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise Failure("Only http and https links can be read.")
    if url.userinfo:
        raise Failure("A link with a name or password in it is not read.")
    try:
        addresses = resolve(url.raw_host.decode())
    except (OSError, UnicodeError):
        raise Failure(f"The host {url.host} was not found.") from None
    if not (_is_allowed(url, allowed) or all(_is_public(ip_address(a)) for a in addresses)):
        host, port = _name_host(url)
        why = "no site admin has allowed that host"
        if any(each.lower().rpartition(":")[0] == host for each in allowed):
            why = f"a site admin has allowed that host, but not its port {port}"
        raise Failure(f"{url.host} is not on the public internet, and {why}.")
    return addresses


def _name_host(url: httpx.URL) -> tuple[str, int]:
    host = f"[{url.host}]" if ":" in url.host else url.raw_host.decode()
    return host, url.port or (443 if url.scheme == "https" else 80)


def _is_allowed(url: httpx.URL, allowed: Collection[str]) -> bool:
    host, port = _name_host(url)
    return any(each.lower() in (host, f"{host}:{port}") for each in allowed)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address != _AZURE_HOST
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if inner := address.ipv4_mapped or address.sixtofour:
        return _is_public(inner)
    return address.is_global and address in _UNICAST
