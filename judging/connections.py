"""A deadline for a whole request. httpx restarts its timeout at every read, so a server that keeps
sending a byte at a time could hold a call for ever.
"""

from __future__ import annotations

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

import httpx

from judging.watchdog import CalledOff, Watch, watched

# A NAT gateway forgets a connection after a few minutes of silence, while a model still thinks.
KEEPALIVE_SECONDS = 60


class Connections:
    """Those of a client that makes one request at a time."""

    def __init__(self) -> None:
        self._sockets = WeakSet[socket.socket]()
        self._lock = threading.Lock()

    def trace(self, event: str, info: dict[str, Any]) -> None:
        """For the request's `trace` extension."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            opened = info["return_value"].get_extra_info("socket")
            _keep_alive(opened)
            with self._lock:
                self._sockets.add(opened)

    @contextmanager
    def cut_after(self, seconds: float) -> Iterator[Watch]:
        with watched(seconds, self._shut_down) as watch:
            try:
                yield watch
            except httpx.TransportError as error:
                if watch.called_off:
                    raise CalledOff from None
                if not watch.late or isinstance(error, httpx.TimeoutException):
                    raise
        # Also with no error: a reply that states no length just seems to end where it was cut.
        if watch.called_off:
            raise CalledOff
        if watch.late:
            raise httpx.ReadTimeout("The deadline has passed.")

    def _shut_down(self) -> None:
        with self._lock:
            for each in self._sockets:
                # Not the method of a TLS socket, which takes its state away from under the reader.
                with suppress(OSError):
                    socket.socket.shutdown(each, socket.SHUT_RDWR)


def _keep_alive(opened: socket.socket) -> None:
    with suppress(OSError):
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # macOS has the second.
            if option := getattr(socket, name, None):
                opened.setsockopt(socket.IPPROTO_TCP, option, KEEPALIVE_SECONDS)
