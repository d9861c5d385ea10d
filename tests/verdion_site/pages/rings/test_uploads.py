"""What a calibration or an evaluation says of its file before it starts."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.driving import make_ring

pytestmark = pytest.mark.usefixtures("owner")


def preview(client, ring, job, rows):
    address = reverse(job, args=[ring.team_id, ring.pk])
    file = SimpleUploadedFile("rows.csv", rows.encode())
    return client.post(f"{address}?preview", {"file": file}).text


def test_tasks_that_are_paid_for_but_not_scored_are_counted(ring, client):
    scored = "task,expected\nWhat is 1 + 1?,2\n"
    assert "not be scored" not in preview(client, ring, "evaluate", scored)
    shown = preview(client, ring, "evaluate", f"{scored}Tea?,\nCoffee?,\n")
    assert "2 tasks will run but not be scored." in shown


def test_only_tools_add_to_the_calls_of_a_calibration(db, panel, client):
    ring = make_ring(panel.ring_file(python=True, judges_python=True))
    shown = preview(client, ring, "calibrate", "task,a,b,better\nWhat is 1 + 1?,2,3,a\n")
    assert "Up to about 24 calls if tools are used to the limit." in shown
