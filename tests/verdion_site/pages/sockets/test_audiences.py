"""Several sockets on one run."""

from asgiref.sync import async_to_sync, sync_to_async

from tests.support.driving import start
from tests.support.listening import open_socket
from tests.support.visitors import member
from tournaments.actions.runs import pause_run, resume_run
from verdion_site.pages.sockets.consumers import NO_ACCESS


def test_each_gets_its_own_and_the_rest_go_on_when_the_first_has_gone(ring):
    first, admin, other = member("ida"), member("al", "admin"), member("olu")
    run = start(ring, owner=first.user)
    path = f"/live/runs/{run}/"

    async def after(action, *sockets):
        await sync_to_async(action)()
        sent = [await socket.receive_output(30) for socket in sockets]
        return [each.get("text") or each["code"] for each in sent]

    def remove_and_pause():
        first.membership.delete()
        pause_run(run)

    @async_to_sync
    async def watch():
        async with open_socket(path, first) as a, open_socket(path, admin) as b:
            async with open_socket(path, other) as c:
                await after(lambda: None, a, b, c)
                closed, steering, reading = await after(remove_and_pause, a, b, c)
            assert closed == NO_ACCESS and "Paused by hand" in steering and "Resume" in steering
            assert "Paused by hand" in reading and "Resume" not in reading
            assert "First drafts" in (await after(lambda: resume_run(run), b))[0]

    watch()
