"""A real HTTP server on loopback that plays back scripted replies and keeps what it was sent."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from weakref import WeakSet


@dataclass
class Reply:
    """A body of text or bytes is sent as it is, and any other as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: object
    client_port: int


class FakeServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self.keeps_connections, self._connections = False, WeakSet()
        self._script = [Reply()]
        self._lock = threading.Lock()

    def play(self, *replies):
        """Answer with these in turn, and then repeat the last.

        Each is a `Reply`, the body of a 200, or a function that gets the request handler and
        either returns one of those or writes to `handler.wfile` itself and returns None.
        """
        self._script = list(replies)

    def next_reply(self, request):
        with self._lock:
            self.requests.append(request)
            return self._script.pop(0) if len(self._script) > 1 else self._script[0]

    def process_request(self, request, address):
        self._connections.add(request)
        super().process_request(request, address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(60,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        stopping = threading.Thread(target=self.shutdown)
        stopping.start()
        while stopping.is_alive():  # It only looks whether to stop when someone knocks.
            with suppress(OSError):
                socket.create_connection(self.server_address, 1).close()
            stopping.join(0.002)
        # A kept connection could outlive this server, and meet the next one on the same port.
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Some tests make the client hang up.
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        if len(sent := self.rfile.read(length)) < length:
            raise ConnectionError("The client was killed while it sent this.")
        headers = {name.lower(): value for name, value in self.headers.items()}
        is_form = "urlencoded" in headers.get("content-type", "")
        body = sent.decode() if is_form else json.loads(sent) if sent else None
        self.received = Received(self.command, self.path, headers, body, self.client_address[1])
        reply = self.server.next_reply(self.received)
        if callable(reply) and (reply := reply(self)) is None:
            self.close_connection = True
        else:
            self._write(reply if isinstance(reply, Reply) else Reply(reply))

    do_GET = do_POST

    def _write(self, reply):
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        content = body.encode() if isinstance(body, str) else body
        self.send_response_only(reply.status)
        connection = "keep-alive" if self.server.keeps_connections else "close"
        headers = {"content-length": len(content), "connection": connection, **reply.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
