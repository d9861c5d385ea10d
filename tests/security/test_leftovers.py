"""What must not reach a mail, a download or someone who has left."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from judging.outbox.mail import letters
from judging.uploads import store
from rings.models import Team
from tests.support.driving import play
from tests.support.panel import first_shown
from tests.support.visitors import member

TRICKS = "\x1b[2J\x9b\u202e\u2066"
TRICK = re.compile("[\x1b\x9b\u202e\u2066]")


def test_escapes_and_overrides_reach_no_mail_download_or_file_name(ring, panel, mail):
    ada = member("ada")
    file = store(ring.team, None, "a\u202egol\x1b.txt", b"A line")
    panel.on("submit", lambda seat, _: {"text": f"{seat} {TRICKS} <\x1bimg src=x>"})
    panel.on("judge", first_shown)
    run = play(ring, f"Which {TRICKS}plan, שלום\u200f?", owner=ada.user, files=[file])
    letters.deliver_due()
    (sent,) = mail.to("ada@example.com")
    report = ada.get(f"/runs/{run}/export.md").text
    for text in sent.subject, sent.text, report:
        assert "plan, שלום\u200f?" in text and not TRICK.search(text)
    assert "img src" in report and not re.search(r"(?<!\\)<img", report)
    assert run.task.files[0]["name"] == "agol.txt"


def test_admin_names_nothing_of_a_team_that_one_has_left(ring):
    ada = member("ada", "admin")
    member("ada", "admin", Team.objects.create(name="other"))
    neuron = ring.team.neuron_set.create(name="secret-neuron", kind="python", program="sweep")
    ada.post(f"/admin/rings/neuron/{neuron.pk}/delete/", {"post": "yes"}, follow=True)
    assert ada.user.logentry_set.get().object_repr == "secret-neuron"
    ada.membership.delete()
    index = ada.get("/admin/")
    assert index.status_code == 200 and "secret-neuron" not in index.text


def test_a_large_upload_has_no_name_on_the_disk_while_it_is_read(rf, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    content = b"Private. " * 400_000
    with rf.post("/", {"file": SimpleUploadedFile("run.json", content)}).FILES["file"] as file:
        assert file.read() == content and not any(tmp_path.iterdir())
