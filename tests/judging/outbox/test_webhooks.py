import json
import re
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from judging.outbox import webhooks
from rings.models import Team, Webhook
from tests.support.driving import drain, play, start
from tests.support.panel import BEST, down
from tests.support.server import FakeServer, Reply
from tests.support.visitors import member, ring_with
from tests.support.waiting import wait_until
from tournaments.actions import runs
from tournaments.models import Delivery


@pytest.fixture
def receiver():
    with FakeServer() as server:
        yield server


@pytest.fixture
def secret(owner, client, receiver):
    given = {"team": Team.default().pk, "url": f"{receiver.url}/hook?token=hush", "active": "on"}
    page = client.post("/admin/rings/webhook/add/", given, follow=True)
    return re.search(r"whsec_[^<]+", page.text)[0]


def received(receiver, secret):
    webhooks.deliveries.deliver_due()
    return [Verifier(secret).verify(json.dumps(r.body), r.headers) for r in receiver.requests]


def act(client, model, action):
    chosen = {"action": action, "_selected_action": model.objects.values_list("pk", flat=True)}
    return client.post(f"/admin/{model._meta.label_lower.replace('.', '/')}/", chosen, follow=True)


def test_whoever_adds_it_keeps_it_until_it_is_taken_over(secret, owner, client):
    assert Webhook.objects.get().keeper == owner
    Webhook.objects.update(keeper=None, active=False)
    act(client, Webhook, "take_over")
    assert Webhook.objects.values_list("keeper", "active").get() == (owner.pk, True)


def test_a_pause_and_a_finish_arrive_signed_with_their_reports(secret, receiver, ring, panel):
    panel.on("submit", down, seats=["dee"])
    run = play(ring)
    panel.mend()
    runs.resume_run(run)
    drain(run)
    paused, finished = received(receiver, secret)
    assert (paused["type"], paused["data"]["status"]) == ("run.paused", "paused")
    assert (finished["type"], finished["data"]["run"]) == ("run.finished", run.code)
    assert (finished["data"]["solution"]["text"], finished["data"]["calls"]) == (BEST, run.calls)
    with pytest.raises(WebhookVerificationError):
        Verifier(secret).verify(json.dumps(paused), receiver.requests[1].headers)


def test_the_secret_is_shown_once_and_can_be_replaced(secret, client, receiver):
    hook = Webhook.objects.get()
    page = f"/admin/rings/webhook/{hook.pk}/change/"
    assert secret[6:] not in client.get(page).text + hook.sealed_secret
    given = {"team": hook.team_id, "url": hook.url, "active": "on", "new_secret": "on"}
    fresh = re.search(r"whsec_[^<]+", client.post(page, given, follow=True).text)[0]
    assert "accepted the message" in act(client, Webhook, "test").text
    assert fresh != secret and received(receiver, fresh)[0]["type"] == "test"


def test_a_failure_is_tried_again_later_under_the_same_id(secret, receiver, ring, settings):
    settings.RETRY_SECONDS = 1
    receiver.play(Reply("Deploying", 404), Reply())
    play(ring)
    assert len(received(receiver, secret)) == len(received(receiver, secret)) == 1
    page = member("ada", "admin").get(f"/teams/{ring.team_id}/api/").text
    assert "status 404. Deploying" in page and "hush" not in page
    Delivery.objects.update(due_at=F("due_at") - timedelta(seconds=5))
    first, second = received(receiver, secret)
    assert first == second and len({r.headers["webhook-id"] for r in receiver.requests}) == 1
    assert Delivery.objects.get().state == "sent"


@pytest.mark.parametrize(("status", "attempts"), [(500, 15), (302, 15), (410, 1)])
def test_it_gives_up_in_the_end_and_can_be_sent_again(
    secret, client, receiver, ring, status, attempts
):
    receiver.play(Reply("No", status, {"location": "/elsewhere"}))
    play(ring)
    assert len(received(receiver, secret)) == attempts
    assert "Not delivered" in client.get(f"/teams/{ring.team_id}/api/").text
    receiver.play(Reply())
    act(client, Delivery, "send_again")
    assert len(received(receiver, secret)) == attempts + 1


def test_a_receiver_that_hangs_holds_up_only_itself(secret, receiver, ring):
    def deliver():
        webhooks.deliveries.deliver_due()
        connection.close()

    answer = threading.Event()
    receiver.play(lambda _: answer.wait(30) and Reply())
    with FakeServer() as other:
        hook = Webhook(team=ring.team, url=other.url)
        hook.new_secret()
        hook.save()
        for _ in range(3):
            runs.pause_run(start(ring))
        (stuck := threading.Thread(target=deliver)).start()
        wait_until(lambda: receiver.requests)
        webhooks.deliveries.deliver_due()
        assert (len(receiver.requests), len(other.requests)) == (1, 3)
        answer.set()
        stuck.join()
    assert len(receiver.requests) == 3


def test_another_teams_hook_and_one_turned_off_hear_nothing(secret, receiver, ring):
    for change in {"active": False}, {"active": True, "team": Team.objects.create(name="other")}:
        Webhook.objects.update(**change)
        runs.pause_run(start(ring))
    assert not Delivery.objects.exists()


def test_the_pause_of_a_run_with_people_is_told_blind(secret, receiver, panel):
    runs.pause_run(start(ring_with(panel, {"ada": {}})))
    assert received(receiver, secret)[0]["data"]["seed"] is None
