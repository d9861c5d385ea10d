"""Send the letters that are owed. One may go out twice, but is never lost in silence."""

from __future__ import annotations

import threading
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMultiAlternatives
from django.db import close_old_connections
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from judging.failures import Failure
from rings.db.transactions import writing
from rings.models import Letter
from rings.security import links
from rings.text import storable
from tournaments.models import Run
from tournaments.people.run_letters import is_stale
from tournaments.scheduler.advance import change

ATTEMPTS = 8
# Times RETRY_SECONDS, and doubling: about an hour in all, which outlasts greylisting.
_FIRST_WAIT = 30
_LEASE = timedelta(minutes=5)
# So that a mail server that hangs cannot take every thread.
_senders = threading.Semaphore(4)
State = Letter.State


def due() -> QuerySet[Letter]:
    return Letter.objects.filter(state=State.OWED, due_at__lte=timezone.now())


def deliver_due() -> None:
    if _senders.acquire(blocking=False):
        try:
            _deliver()
        finally:
            _senders.release()


def _deliver() -> None:
    while claimed := _claim():
        letter, path = claimed
        close_old_connections()
        try:
            send(letter.to, letter.content, path, lets_in=bool(letter.expert_id))
        except Failure as failure:
            _failed(letter, failure)
        else:
            _end(letter, State.SENT)


def send(to: str, content: dict[str, Any], path: str, lets_in: bool = False) -> None:
    if not settings.MAIL_SERVER:
        raise Failure(
            "No mail server is set. A site admin can set VERDION_MAIL_URL.", permanent=True
        )
    address = (settings.PUBLIC_URL or settings.LOCAL_URL) + path
    shown = content | {"address": address, "days": lets_in and links.LIFE.days}
    text, html = (render_to_string(f"mail/letter.{kind}", shown) for kind in ("txt", "html"))
    try:
        headers = {"Auto-Submitted": "auto-generated"}
        message = EmailMultiAlternatives(content["subject"], text, to=[to], headers=headers)
        message.attach_alternative(html, "text/html")
        message.send()
    except SMTPRecipientsRefused as refusal:
        raise _refused(*next(iter(refusal.recipients.values()))) from None
    except SMTPResponseException as refusal:
        raise _refused(refusal.smtp_code, refusal.smtp_error) from None
    except OSError as error:
        raise Failure(f"The mail server could not be used: {error}") from None
    except ValueError as error:
        raise Failure(str(error), permanent=True) from None


def _refused(code: int, words: bytes | str) -> Failure:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    return Failure(f"The mail server said: {code} {said[:300]}", permanent=code >= 500)


def _claim() -> tuple[Letter, str] | None:
    with writing():
        while (letter := due().first()) and is_stale(letter):
            letter.delete()
        if not letter:
            return None
        lease = {"due_at": timezone.now() + _LEASE, "attempts": F("attempts") + 1}
        Letter.objects.filter(pk=letter.pk).update(**lease)
        return letter, _path(letter) if settings.MAIL_SERVER else ""


def _path(letter: Letter) -> str:
    if user := letter.resets:
        who = urlsafe_base64_encode(str(user.pk).encode())
        return reverse("reset", args=[who, default_token_generator.make_token(user)])
    if letter.expert or letter.invitation:
        return links.make_link(expert=letter.expert, invitation=letter.invitation, path=letter.path)
    return letter.path


def _failed(letter: Letter, failure: Failure) -> None:
    cause = storable(str(failure))
    if not settings.MAIL_SERVER:
        _end(letter, State.NO_SERVER)
    elif failure.permanent or letter.attempts + 1 >= ATTEMPTS:
        _end(letter, State.FAILED, cause)
    else:
        wait = timedelta(seconds=settings.RETRY_SECONDS * _FIRST_WAIT * 2**letter.attempts)
        _note(letter, due_at=timezone.now() + wait, cause=cause)


def _end(letter: Letter, state: str, cause: str = "") -> None:
    _note(letter, state=state, cause=cause, content={}, due_at=timezone.now())


def _note(letter: Letter, **fields: Any) -> None:
    with writing():
        Letter.objects.filter(pk=letter.pk).update(**fields)
        for run in Run.objects.filter(participants__letter=letter):
            change(run)
