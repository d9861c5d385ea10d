"""The product's sockets, opened as a page opens them."""

from contextlib import asynccontextmanager

from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from verdion_site.asgi import application

HOST = "localhost:8000"


@asynccontextmanager
async def open_socket(path, client, origin=f"http://{HOST}"):
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    headers = {b"host": HOST, b"origin": origin, b"cookie": cookie}
    scope = {"type": "websocket", "path": path, "query_string": b""}
    socket = ApplicationCommunicator(
        application, scope | {"headers": [(name, text.encode()) for name, text in headers.items()]}
    )
    await socket.send_input({"type": "websocket.connect"})
    yield socket if (await socket.receive_output(10))["type"] == "websocket.accept" else None
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(30)


@async_to_sync
async def first_message(path, client, origin=f"http://{HOST}"):
    """None if the socket is refused."""
    async with open_socket(path, client, origin) as socket:
        return socket and (await socket.receive_output(30))["text"]


@async_to_sync
async def next_after(path, client, action):
    """What an open socket does next: a message's text, or the code that it closes with."""
    async with open_socket(path, client) as socket:
        await socket.receive_output(30)
        await sync_to_async(action)()
        sent = await socket.receive_output(30)
        return sent.get("text") or sent["code"]
