"""Real faults against the real processes, while a browser watches.

The tests share one installation, so each also runs on whatever the faults before it left behind.
"""

import json
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.browser.steps import consensus, launched
from tests.judging.providers.shapes import openai
from tests.support.mailbox import Mailbox
from tests.support.panel import BEST, SEATS, Panel, higher_text
from tests.support.server import FakeServer, Reply
from tests.support.waiting import wait_until
from tests.support.writers import Writers
from tests.verdion_site.runtime.stack import OWNER, Stack
from tournaments.reports import verification

AGREED = openai('{"text": "Four", "key_points": [], "verdict": "tie", "points": []}')
IN_FLIGHT = 2 * len(SEATS)  # Every judge has a ballot in each of two heats.


def models_at(server, name, **settings):
    models = {f"{name}-{n}": {"provider": name, "model": "m", **settings} for n in range(3)}
    provider = {name: {"api": "openai", "base_url": server.url}}
    return {"providers": provider, "neurons": models, "rings": {name: {"seats": list(models)}}}


@pytest.fixture(scope="module")
def mailbox():
    with closing(Mailbox()) as mailbox:
        yield mailbox


@pytest.fixture(scope="module")
def installed(tmp_path_factory, mailbox):
    folder = tmp_path_factory.mktemp("stack")
    patience = {"VERDION_LEASE_SECONDS": "6", "VERDION_STALLED_SECONDS": "3"}
    with closing(Stack(folder, mailbox.port, **patience)) as stack:
        stack.up()
        stack.sign_up()
        yield stack


@pytest.fixture(scope="module", autouse=True)
def throttled(installed):
    """A run whose provider answers 429 for a minute. The other tests pass that time."""
    with FakeServer() as server:
        installed.commands.apply(models_at(server, "throttled"))
        until = time.monotonic() + 60
        busy = Reply({"error": {"message": "Slow down"}}, 429, {"retry-after": "15"})
        server.play(lambda _: busy if time.monotonic() < until else AGREED)
        yield installed.ask("throttled"), server


@pytest.fixture(scope="module")
def neurons(installed):
    with FakeServer() as server:
        panel = Panel(server)
        document = panel.ring_file()
        document["neurons"]["ada"] = {"kind": "human", "email": "ada@example.com"}
        document["rings"]["people"] = {"seats": [*SEATS, "ada"]}
        installed.commands.apply(document)
        yield panel


@pytest.fixture(scope="module")
def twin(installed, neurons):
    return installed.ended(installed.ask("panel"))


@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def stack(installed):
    yield installed
    installed.mend()


@pytest.fixture
def panel(neurons, twin):
    neurons.mend()
    neurons.server.requests.clear()
    return neurons


class Scene:
    """A run held in its first heats, with its ballots in flight and its page open."""

    def __init__(self, stack, panel, twin, page):
        self.stack, self.panel, self.twin, self.page = stack, panel, twin, page
        self.judging = panel.hold("judge")
        self.run = stack.ask("panel")
        page.context.add_cookies(
            [{"name": "verdion_session", "value": stack.session, "url": stack.url}]
        )
        page.goto(f"{stack.url}/runs/{self.run}/")
        expect(page.locator(".match.open")).to_have_count(2)
        page.evaluate("window.neverReloaded = true")
        wait_until(lambda: len(panel.asked("judge")) == IN_FLIGHT)

    def ends_as_its_twin(self):
        """Returns how many calls were made twice."""
        self.judging.set()
        expect(consensus(self.page)).to_be_visible(timeout=90_000)
        assert self.page.evaluate("window.neverReloaded")
        record = self.stack.ended(self.run)
        assert verification.verify(record) == "consensus"
        assert (record["replies"], record["view"]) == (self.twin["replies"], self.twin["view"])
        asked = Counter(request["id"] for request in self.panel.asked())
        assert (len(asked), asked.total()) == (len(record["replies"]), record["report"]["calls"])
        return asked.total() - len(asked)


@pytest.fixture
def scene(stack, panel, twin, chromium):
    with chromium.new_context() as context:
        scene = Scene(stack, panel, twin, context.new_page())
        yield scene
        scene.judging.set()


def test_every_service_passes_its_health_check_and_logs_are_json_with_the_runs_id(stack, twin):
    assert stack.healthy("postgres") and stack.healthy("redis")
    assert not stack.healthy("worker", stack.folder)
    told = twin["report"]
    assert told["solution"]["text"] == BEST

    def events():
        return Counter(
            line["event"] for line in stack.log_lines() if line.get("run") == told["run"]
        )

    wait_until(lambda: events() == {"started": 1, "call answered": told["calls"], "finished": 1})
    assert "Which plan" not in stack.log() and "Traceback" not in stack.log()


def test_calls_in_flight_hold_no_connection_and_outlast_their_first_lease(scene, stack):
    time.sleep(7)
    assert scene.ends_as_its_twin() == 0
    drafting = scene.panel.hold("submit")
    runs = [stack.ask("panel") for _ in range(8)]
    # Three times as many as the worker's pool has connections.
    wait_until(lambda: len(scene.panel.asked("submit")) == 4 + 32)
    drafting.set()
    assert all(stack.ended(run)["view"] == scene.twin["view"] for run in runs)


def test_a_worker_killed_in_mid_call_costs_only_the_calls_in_flight(scene, stack):
    stack.stop("worker", sudden=True)
    stack.start("worker")
    assert scene.ends_as_its_twin() == IN_FLIGHT


def test_a_worker_that_is_told_to_stop_finishes_its_calls_and_starts_no_more(scene, stack):
    (worker,) = stack.processes("worker")
    worker.terminate()
    wait_until(lambda: "calls in flight" in (worker.home / "log").read_text())
    scene.judging.set()
    assert worker.wait(30) == 0
    assert len(scene.panel.asked("judge")) == IN_FLIGHT

    stalled = wait_until(lambda: (said := stack.readiness()).status_code == 503 and said.json())
    assert "Is a worker running?" in stalled["faults"][0] and stalled["oldest_owed_seconds"] > 3
    stack.start("worker")
    assert scene.ends_as_its_twin() == 0
    wait_until(lambda: stack.readiness().json()["ready"])


def test_a_frozen_worker_that_wakes_after_the_end_changes_nothing(scene, stack):
    (frozen,) = stack.processes("worker")
    with stack.commands.no_writes():
        frozen.send_signal(signal.SIGSTOP)
        # It would get a lock that it has queued for, and keep it for 30 s.
        stack.query("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted")
    given = []
    scene.panel.on("judge", lambda seat, _: given.append(seat) or {"verdict": "neither"})
    scene.judging.set()
    wait_until(lambda: len(given) == IN_FLIGHT)  # These now wait in the frozen worker's sockets.
    scene.panel.on("judge", higher_text)
    stack.start("worker")
    assert scene.ends_as_its_twin() == IN_FLIGHT
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()
    assert frozen.wait(60) == 0
    late = "SELECT 1 FROM judging_call WHERE response LIKE '%neither%'"
    assert stack.query(late)  # It may have called some of them off as it woke.
    assert stack.ended(scene.run)["replies"] == scene.twin["replies"]


def test_a_killed_web_server_holds_up_no_run(scene, stack):
    stack.stop("web", sudden=True)
    expect(scene.page.get_by_text("Connection lost")).to_be_visible()
    scene.judging.set()
    wait_until(
        lambda: stack.query("SELECT result FROM tournaments_run WHERE code = %s", scene.run)[0][0]
    )
    stack.start("web")
    assert scene.ends_as_its_twin() == 0


def test_fifty_chat_clients_that_hang_up_or_lose_the_server_and_retry_start_fifty_runs(
    stack, panel
):
    drafting, headers = panel.hold("submit"), {"authorization": stack.api.headers["authorization"]}
    headers["content-type"] = "application/json"

    def send(number):
        line = HTTPConnection("127.0.0.1", stack.port, timeout=90)
        asked = {"role": "user", "content": f"Chat {number}"}
        body = json.dumps({"model": "panel:quick", "messages": [asked], "stream": True})
        line.request("POST", "/api/v1/chat/completions", body, headers)
        return line

    def read_run(line):
        stream = line.getresponse()
        assert stream.status == 200, stream.read()
        return stream.headers["x-request-id"]

    def hang_up_and_retry(number):
        with closing(send(number)) as line:
            first = read_run(line) if number % 2 else None  # The others do not even wait for that.
        with closing(send(number)) as line:
            found = read_run(line)
        assert first in (None, found)
        return found

    with ThreadPoolExecutor(25) as pool:
        found = [*pool.map(hang_up_and_retry, range(25))]
        lines = [*map(send, range(25, 50))]
        found += map(read_run, lines)
        stack.stop("web", sudden=True)
        stack.mend()
        lines += map(send, range(25, 50))
        assert [*map(read_run, lines[25:])] == found[25:]
    started = stack.query(
        "SELECT code FROM tournaments_run AS run JOIN tournaments_task AS task "
        "ON task.id = run.task_id WHERE task.text LIKE %s",
        "Chat %",
    )
    assert len(started) == 50 and {code for (code,) in started} == {*found}
    for line in lines:
        line.close()
    for code in found:
        stack.api.post(f"/runs/{code}/cancel").raise_for_status()
    drafting.set()


def test_redis_dies_and_comes_back_empty(scene, stack):
    stack.redis.crash()
    scene.judging.set()
    expect(scene.page.locator("#round-1 .match.won").first).to_be_visible()
    assert "Redis cannot be reached." in stack.readiness().json()["faults"]
    meanwhile = stack.api.post(
        "/runs", json={"ring": "starter", "task": "A,0,0\nB,0,1\nC,1,1\nD,2,0"}
    )
    assert meanwhile.status_code == 201
    stack.redis.start()
    assert scene.ends_as_its_twin() == 0
    assert stack.ended(meanwhile.json()["run"])["report"]["status"] == "finished"


def test_postgresql_crashes_while_replies_arrive_and_none_is_asked_for_again(scene, stack):
    stack.postgres.crash()
    # A second call for one of these never returns, so only the first replies can carry the run on.
    first, never = {request["id"] for request in scene.panel.asked("judge")}, threading.Event()
    scene.judging.set()
    wait_until(lambda: any("Cannot record" in line["message"] for line in stack.log_lines()))
    scene.panel.on(
        "judge",
        lambda seat, asked: never.wait(120) if asked["id"] in first else higher_text(seat, asked),
    )
    stack.postgres.start()
    scene.ends_as_its_twin()
    never.set()
    assert all(stack.api.get("/rings").status_code == 200 for _ in range(12))


def test_with_two_beats_and_two_workers_everything_is_counted_and_sent_once(
    stack, panel, twin, server, mailbox
):
    others = [stack.start("beat"), stack.start("worker")]
    hook = (
        f"hook = Webhook(team=Team.default(), url='{server.url}')\n"
        "print(hook.new_secret()); hook.save()"
    )
    secret = stack.commands.run("shell", "-v0", "-c", hook).stdout.strip()
    for each in others:
        stack.wait_for(each)
    runs, waiting = [stack.ask("panel") for _ in range(8)], stack.ask("people")
    for record in map(stack.ended, runs):
        assert (record["view"], record["report"]["calls"]) == (
            twin["view"],
            twin["report"]["calls"],
        )
    assert len(panel.asked()) == 8 * twin["report"]["calls"] + len(SEATS)

    def told():
        sent = list(server.requests)
        checked = (Webhook(secret).verify(json.dumps(each.body), each.headers) for each in sent)
        return sorted(
            message["data"]["run"] for message in checked if message["data"]["ring"] == "panel"
        )

    wait_until(lambda: len(told()) >= 8 and mailbox.to("ada@example.com"))
    time.sleep(1.5)  # Three more sweeps from each.
    assert told() == sorted(runs)
    (mail,) = mailbox.to("ada@example.com")
    assert mail.link.startswith(f"{stack.url}/enter/")
    stack.api.post(f"/runs/{waiting}/cancel")
    stack.query("UPDATE rings_webhook SET active = false")
    for each in others:
        each.terminate()
    assert [each.wait(60) for each in others] == [0, 0]


def test_a_provider_that_hangs_and_then_drips_is_cut_off_and_asked_again(stack, server):
    def hang(handler):
        server.closing.wait(60)

    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n")
        while not server.closing.wait(0.2):
            handler.wfile.write(b" ")

    server.play(hang, drip, AGREED)
    stack.commands.apply(models_at(server, "slow", timeout_seconds=2))
    record = stack.ended(stack.ask("slow"))
    assert (verification.verify(record), record["report"]["gaps"]) == ("consensus", [])
    cut_off = "SELECT 1 FROM judging_call WHERE failure LIKE '%within 2 seconds%'"
    assert len(stack.query(cut_off)) >= 2


def test_commands_leave_their_runs_to_the_workers_and_to_each_other(stack, panel, twin):
    drafting, other = panel.hold("submit"), stack.ask("panel")
    tasks = stack.commands.write("tasks.csv", "task\nOne\n")
    batch = stack.commands.start("batch", "panel", tasks)
    asking = stack.commands.start("ask", "panel", "Which plan?", "--seed", 1)
    run = next(line for line in asking.stderr if line.startswith("Run ")).split()[1]
    wait_until(lambda: len(panel.asked()) == 12)
    asking.kill()
    batch.send_signal(signal.SIGINT)
    assert json.loads(batch.communicate(timeout=60)[0])["status"] == "paused"
    drafting.set()
    assert stack.ended(run)["view"] == stack.ended(other)["view"] == twin["view"]


def test_an_idle_socket_stays_open_and_hears_from_another_process_over_redis(stack, twin):
    """Losing access changes no run, so Redis is the only way for this news to travel."""
    with connect(
        f"ws://localhost:{stack.port}/live/runs/{twin['report']['run']}/",
        origin=stack.url,
        additional_headers={"cookie": f"verdion_session={stack.session}"},
        proxy=None,
    ) as socket:
        assert json.loads(socket.recv(30))["ended"]
        with pytest.raises(TimeoutError):
            socket.recv(4)
        stack.query("UPDATE rings_user SET is_active = false WHERE email = %s", OWNER)
        tell = "from rings.signals import *; import time; announce_access(1); time.sleep(1)"
        stack.commands.run("shell", "-c", tell)
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.recv(30)
    stack.query("UPDATE rings_user SET is_active = true")


def test_a_workers_draft_reaches_the_web_servers_page_and_is_cleared_away(stack, server):
    stack.commands.apply((writers := Writers(server)).ring_file())
    run, cookie = stack.ask("writers"), {"cookie": f"verdion_session={stack.session}"}
    address = f"ws://localhost:{stack.port}/live/runs/{run}/"
    with connect(address, origin=stack.url, additional_headers=cookie, proxy=None) as socket:
        for words in "Half a", " thought":
            writers.write("ann", words)
            wait_until(lambda words=words: words in socket.recv(30))
    assert stack.api.post(f"/runs/{run}/cancel").is_success
    wait_until(lambda: not stack.query("SELECT 1 FROM tournaments_livedraft"))


def test_rates_are_counted_across_processes(stack):
    spend = "from rings.security.rates import NUDGES; NUDGES.spend('ada', cost=2)"
    stack.commands.run("shell", "-c", spend)
    assert "Too many nudges" in stack.commands.start("shell", "-c", spend).communicate()[1]


def test_a_minute_of_429_ends_in_consensus_with_no_pause(stack, throttled):
    run, server = throttled
    record = stack.ended(run, 180)
    assert (verification.verify(record), record["report"]["gaps"], record["events"]) == (
        "consensus",
        [],
        [],
    )
    assert 6 <= len(server.requests) - len(record["replies"]) <= 3 * 7
