"""Letters, sent by e-mail."""

from __future__ import annotations

from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMultiAlternatives
from django.db import close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from judging.failures import Failure
from judging.outbox.outbox import Outbox
from rings.db import locks
from rings.db.transactions import writing
from rings.letters import site_address
from rings.models import Letter
from rings.security import links
from rings.text import printable
from tournaments.models import Run
from tournaments.people.run_letters import is_stale
from tournaments.scheduler.advance import change


class Letters(Outbox[Letter]):
    name, most_at_once, lease = "letters", 4, timedelta(minutes=5)
    attempts, first_wait = 8, 30  # About an hour in all, which outlasts greylisting.

    def messages(self) -> QuerySet[Letter]:
        return Letter.objects.all()

    def send(self, message: Letter) -> None:
        stored = self.messages().filter(pk=message.pk)
        teams = stored.values_list(Coalesce("expert__team", "invitation__team"), flat=True)
        team_id = teams.first()
        # Its link must not be made for someone who is being removed.
        with writing(locks.team(team_id) if team_id else self.lock):
            if not stored.exists() or is_stale(message):
                stored.delete()
                return
            path = _path(message) if settings.MAIL_SERVER else ""
        close_old_connections()
        send(message.to, message.content, path, lets_in=bool(message.expert_id))

    def end(self, message: Letter, state: str, cause: str = "") -> None:
        if not settings.MAIL_SERVER:
            state, cause = Letter.State.NO_SERVER, ""
        self.note(message, state=state, cause=cause, content={}, due_at=timezone.now())

    def note(self, message: Letter, **fields: Any) -> None:
        """A run's page says how the latest letter to each of its people went."""
        super().note(message, **fields)
        for run in Run.objects.filter(participants__letter=message):
            with writing(locks.family(run.family)):
                change(run)


letters = Letters()


def send(to: str, content: dict[str, Any], path: str, lets_in: bool = False) -> None:
    if not settings.MAIL_SERVER:
        raise Failure(
            "No mail server is set. A site admin can set VERDION_MAIL_URL.", permanent=True
        )
    address = site_address() + path
    shown = content | {"address": address, "days": lets_in and links.LIFE.days}
    text, html = (printable(render_to_string(f"mail/letter.{k}", shown)) for k in ("txt", "html"))
    subject = printable(content["subject"])
    try:
        headers = {"Auto-Submitted": "auto-generated"}
        message = EmailMultiAlternatives(subject, text, to=[to], headers=headers)
        message.attach_alternative(html, "text/html")
        message.send()
    except SMTPRecipientsRefused as refusal:
        raise _refused(*next(iter(refusal.recipients.values()))) from None
    except SMTPResponseException as refusal:
        raise _refused(refusal.smtp_code, refusal.smtp_error) from None
    except OSError as error:
        raise Failure(f"The mail server could not be used: {error}") from None
    except UnicodeEncodeError:  # Its message would quote a character of the password.
        cause = "The name and password in VERDION_MAIL_URL can hold only ASCII characters."
        raise Failure(cause, permanent=True) from None
    except ValueError as error:
        raise Failure(str(error), permanent=True) from None


def _refused(code: int, words: bytes | str) -> Failure:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return Failure(f"The mail server said: {code} {said[:300]}", permanent=code >= 500)


def _path(letter: Letter) -> str:
    if user := letter.resets:
        who = urlsafe_base64_encode(str(user.pk).encode())
        return reverse("reset", args=[who, default_token_generator.make_token(user)])
    if letter.expert or letter.invitation:
        return links.make_link(expert=letter.expert, invitation=letter.invitation, path=letter.path)
    return letter.path
