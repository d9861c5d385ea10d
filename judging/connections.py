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


class Connections:
    """Those of a client that makes one request at a time."""

    def __init__(self) -> None:
        self._sockets = WeakSet[socket.socket]()
        self._lock = threading.Lock()
        self._request: object = None  # the one under way, until it is cut

    def trace(self, event: str, info: dict[str, Any]) -> None:
        """For the request's `trace` extension."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._lock:
                self._sockets.add(info["return_value"].get_extra_info("socket"))
                if not self._request:
                    self._shut_down()

    @contextmanager
    def cut_after(self, seconds: float) -> Iterator[None]:
        self._request = request = object()
        timer = threading.Timer(seconds, self._cut, [request])
        timer.daemon = True
        timer.start()
        try:
            yield
        except httpx.TransportError as error:
            if self._request or isinstance(error, httpx.TimeoutException):
                raise
        finally:
            timer.cancel()
            with self._lock:
                in_time, self._request = self._request, None
        # Also with no error: a reply that states no length just seems to end where it was cut.
        if not in_time:
            raise httpx.ReadTimeout("The deadline has passed.")

    def _cut(self, request: object) -> None:
        with self._lock:
            if self._request is request:
                self._request = None
                self._shut_down()

    def _shut_down(self) -> None:
        for each in self._sockets:
            # Not the method of a TLS socket, which takes its state away from under the reader.
            with suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)
