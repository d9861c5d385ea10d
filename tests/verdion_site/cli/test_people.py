"""What a command says when it waits for a person."""

from django.core.management import call_command

from tests.support.driving import play
from tests.support.panel import first_shown


def test_asking_a_person_says_how_to_reach_them_without_mail(ring, panel, capfd):
    panel.on("judge", first_shown)
    call_command("settle", play(ring).code, "--ask", "ada@example.com")
    assert "Without a mail server, get their link from the run's page." in capfd.readouterr().err
