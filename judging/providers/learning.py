"""One call's dealings with its model's profile, which all workers share through the database.

A wave sends several calls to a model at once, and a server would refuse each of them. So a call
that asks for something that has never been accepted holds a trial, and its like wait for the
outcome. Refusals come quickly, so a trial that has met none for a while counts as passed.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import close_old_connections

from judging.failures import Failure
from judging.providers.calls import Prompt
from judging.providers.errors import PicturesRefused, Rejected
from judging.providers.refusals import Lesson, read_refusal
from judging.providers.terms import Terms, make_terms
from judging.watchdog import CalledOff, unwanted
from rings.config import profiles
from rings.config.profiles import Facts, Record
from rings.db.transactions import DATABASE_AWAY
from rings.models import Provider

TRIAL_SECONDS = 10
_LONGEST_WAIT = 60
_LOOK_SECONDS = 0.05
_MOST_LOWERINGS = 4


class Learner:
    """If the provider is unsaved, all stays on that object, and only making this reads a table."""

    def __init__(self, provider: Provider, model: str) -> None:
        self._provider, self._model = provider, model
        self._usual_window = profiles.look_up_window(provider, model)
        self._changed: Facts = {}  # by this call, whether or not it is stored
        self._ceilings: list[int] = []
        self._taught: dict[str, set[str]] = {}  # a refusal's words -> the facts that they changed
        self._trial_until = 0.0

    def make_terms(self, prompt: Prompt) -> Terms:
        profile = profiles.build_profile(self._provider, self._model, self._usual_window)
        ceiling = min(self._ceilings, default=None)
        return make_terms(profile.model_copy(update=self._changed), prompt, ceiling)

    @contextmanager
    def taking_turns(self, prompt: Prompt) -> Iterator[None]:
        self._changed, self._ceilings, self._taught = {}, [], {}
        try:
            if self._provider.pk and not self.make_terms(prompt).asks <= {*self._record.accepted}:
                self._wait_for_turn(prompt)
            yield
        finally:
            if self._trial_until:
                with self._changing() as record:
                    self._end_trial(record)

    def note_accepted(self, terms: Terms) -> None:
        if not terms.asks <= {*self._record.accepted}:
            with self._changing() as record:
                record.accepted = sorted({*record.accepted, *terms.asks})
                self._end_trial(record)

    def note_refused(self, refusal: Rejected, terms: Terms, prompt: Prompt) -> None:
        """Raises, unless the next terms are worth a request."""
        may_lower = len(self._ceilings) < _MOST_LOWERINGS
        lesson = read_refusal(refusal, terms, prompt, self._changed, may_lower)
        if lesson.failure is refusal and (in_vain := self._taught.get(refusal.words)):
            with self._changing() as record:
                record.learned = {k: v for k, v in record.learned.items() if k not in in_vain}
        if not lesson.failure:
            self._check_overrides(lesson, refusal)
        if lesson.facts and self._lasts(lesson, refusal, terms):
            self._store(lesson.facts)
            self._taught.setdefault(refusal.words, set()).update(lesson.facts)
        if lesson.failure:
            raise lesson.failure
        self._changed |= lesson.facts
        if lesson.ceiling:
            self._ceilings.append(lesson.ceiling)

    def drop_schema(self) -> None:
        self._changed["schemas"] = False

    def blame_schema(self) -> None:
        """One empty reply from a model that has kept to schemas before says nothing."""
        if "schemas" not in self._record.accepted:
            self._store({"schemas": False})

    @property
    def _record(self) -> Record:
        return profiles.record_of(self._provider, self._model)

    def _lasts(self, lesson: Lesson, refusal: Rejected, terms: Terms) -> bool:
        """What has worked before is not given up over a server's fault, or over one picture."""
        if isinstance(lesson.failure, PicturesRefused):
            return "pictures" not in self._record.accepted
        return refusal.permanent or not terms.asks <= {*self._record.accepted}

    def _check_overrides(self, lesson: Lesson, refusal: Rejected) -> None:
        fixed = profiles.overrides_of(self._provider, self._model)
        for name in (name for name in lesson.facts if name in fixed):
            if fixed[name] != lesson.facts[name] and refusal.permanent:
                advice = f"A Ring file sets “{name}” for this model. Change or remove that."
                raise Failure(f"{refusal} {advice}", permanent=True)

    def _store(self, facts: Facts) -> None:
        with self._changing() as record:
            record.learned = record.learned | facts
            if self._trial_until and record.trial_until == self._trial_until:
                record.trial_until = self._trial_until = time.time() + TRIAL_SECONDS

    def _wait_for_turn(self, prompt: Prompt) -> None:
        give_up = time.monotonic() + _LONGEST_WAIT
        while time.monotonic() < give_up:
            if self._record.trial_until <= time.time():
                with profiles.changing(self._provider, self._model) as record:
                    untried = self._find_untried(prompt, record)
                    if untried and record.trial_until <= time.time():
                        record.trial = sorted(self.make_terms(prompt).asks)
                        record.trial_until = self._trial_until = time.time() + TRIAL_SECONDS
            else:
                profiles.reload(self._provider)
                untried = self._find_untried(prompt, self._record)
            close_old_connections()  # A call holds no connection of the pool.
            if self._trial_until or not untried:
                return
            if (event := unwanted.get()) and event.is_set():
                raise CalledOff
            time.sleep(_LOOK_SECONDS)

    def _find_untried(self, prompt: Prompt, record: Record) -> frozenset[str]:
        # A trial that is much older was left by a process that died.
        has_passed = 0 <= time.time() - record.trial_until < _LONGEST_WAIT
        return self.make_terms(prompt).asks - {*record.accepted, *(record.trial * has_passed)}

    def _end_trial(self, record: Record) -> None:
        if self._trial_until and record.trial_until == self._trial_until:
            record.trial, record.trial_until = [], 0
        self._trial_until = 0

    @contextmanager
    def _changing(self) -> Iterator[Record]:
        """A database that is away costs the lesson, and never the call's reply."""
        began = False
        with suppress(*DATABASE_AWAY), profiles.changing(self._provider, self._model) as record:
            began = True
            yield record
        if not began:
            yield self._record
        if self._provider.pk:
            close_old_connections()
