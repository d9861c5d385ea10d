"""Who may listen. What the sockets push is tested in a browser."""

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator

from rings.models import Membership, Team
from tests.driving import start
from verdion_site.asgi import application

HOST = "localhost:8000"


@async_to_sync
async def first_message(path, cookies, origin=f"http://{HOST}"):
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in cookies.items())
    headers = {b"host": HOST, b"origin": origin, b"cookie": cookie}
    scope = {"type": "websocket", "path": path, "query_string": b""}
    socket = ApplicationCommunicator(
        application, scope | {"headers": [(name, text.encode()) for name, text in headers.items()]}
    )
    await socket.send_input({"type": "websocket.connect"})
    accepted = (await socket.receive_output(30))["type"] == "websocket.accept"
    message = (await socket.receive_output(30))["text"] if accepted else None
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(30)
    return message


@pytest.mark.parametrize("path", ["/live/", "/live/runs/{}/"])
def test_a_socket_is_for_the_runs_team_on_our_own_pages(ring, owner, client, path):
    run = start(ring)
    path = path.format(run)
    assert run.code in first_message(path, client.cookies)
    assert first_message(path, {}) is None
    for origin in "https://example.com", "http://localhost:9000", "":
        assert first_message(path, client.cookies, origin) is None
    Membership.objects.update(team=Team.objects.create(name="other"))
    assert run.code not in (first_message(path, client.cookies) or "")
