"""The one way in which what is owed goes out. It may go twice, but is never lost in silence."""

from __future__ import annotations

import logging
import threading
from datetime import timedelta
from typing import Any, ClassVar, Generic, TypeVar

from django.conf import settings
from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils import timezone

from judging.failures import Failure
from rings.db import locks
from rings.db.transactions import DATABASE_AWAY, writing
from rings.models import Letter
from rings.text import storable
from tournaments.models import Delivery, Notice

Message = TypeVar("Message", Letter, Delivery, Notice)
_LONGEST_ASKED_WAIT = 3600
logger = logging.getLogger(__name__)


class Outbox(Generic[Message]):
    """A subclass says what is owed, and how one message is sent."""

    name: ClassVar[str]
    attempts: ClassVar[int]
    first_wait: ClassVar[int]  # times RETRY_SECONDS, and doubling
    lease: ClassVar[timedelta]
    most_at_once: ClassVar[int]  # so that receivers that hang cannot take every thread
    # A process sends one message at a time for each value of this field.
    one_at_a_time: ClassVar[str] = "pk"

    def __init__(self) -> None:
        self.lock = locks.leaf(f"outbox/{self.name}")
        self._busy: set[int] = set()
        self._claiming = threading.Lock()

    def messages(self) -> QuerySet[Message]:
        raise NotImplementedError

    def send(self, message: Message) -> None:
        """Raises `Failure`."""
        raise NotImplementedError

    def end(self, message: Message, state: str, cause: str = "") -> None:
        self.note(message, state=state, cause=cause, due_at=timezone.now())

    def note(self, message: Message, **fields: Any) -> None:
        with writing(self.lock):
            self.messages().model.objects.filter(pk=message.pk).update(**fields)

    def due(self) -> QuerySet[Message]:
        owed = self.messages().filter(state="owed", due_at__lte=timezone.now())
        return owed.exclude(**{f"{self.one_at_a_time}__in": self._busy.copy()})

    def deliver_due(self) -> None:
        while message := self._claim():
            try:
                close_old_connections()
                self.send(message)
            except Failure as failure:
                self._failed(message, failure)
            except DATABASE_AWAY:
                raise
            except Exception:  # Or it would be tried for ever, and show no cause.
                logger.exception("Cannot send one of the %s", self.name)
                self._failed(message, Failure("Verdion met a fault of its own. Its log has more."))
            else:
                self.end(message, "sent")
            finally:
                self._busy.discard(getattr(message, self.one_at_a_time))

    def _claim(self) -> Message | None:
        with self._claiming:
            if len(self._busy) >= self.most_at_once:
                return None
            with writing(self.lock):
                if not (message := self.due().first()):
                    return None
                message.attempts += 1
                message.due_at = timezone.now() + self.lease
                self.due().filter(pk=message.pk).update(
                    attempts=message.attempts, due_at=message.due_at
                )
            self._busy.add(getattr(message, self.one_at_a_time))
            return message

    def _failed(self, message: Message, failure: Failure) -> None:
        cause = storable(str(failure))
        if failure.permanent or message.attempts >= self.attempts:
            self.end(message, "failed", cause)
            return
        backoff = settings.RETRY_SECONDS * self.first_wait * 2 ** (message.attempts - 1)
        wait = max(backoff, min(failure.retry_after or 0, _LONGEST_ASKED_WAIT))
        self.note(message, cause=cause, due_at=timezone.now() + timedelta(seconds=wait))
