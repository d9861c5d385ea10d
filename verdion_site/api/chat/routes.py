from __future__ import annotations

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router

from rings.errors import BadInput
from rings.models import Token
from rings.security import rates
from rings.security.tokens import digest
from rings.text import id_in
from tournaments.actions import runs
from tournaments.intake import idempotency
from tournaments.models import Run
from verdion_site.api.chat import models, tickets
from verdion_site.api.chat.completion_request import CompletionRequest
from verdion_site.api.chat.completions import Pending
from verdion_site.api.chat.messages import Conversation
from verdion_site.api.chat.waiting import HANDED_OVER
from verdion_site.api.shapes import Question
from verdion_site.faults import CHAT_BYTES
from verdion_site.pages.shown_link import make_full_address

router = Router(tags=["A Ring as a model"])
_EXAMPLE = {
    "model": "starter",
    "messages": [{"role": "user", "content": "Depot, 0, 0\nMill, 3, 4\nInn, 3, 0\nFarm, 0, 4"}],
}
# The route reads its body itself: with pictures in it, it may be larger than Django would parse.
_BODY = {"schema": {"type": "object", "required": [*_EXAMPLE]}, "example": _EXAMPLE}
_MENDABLE = (Run.Pause.FAILURE, Run.Pause.TOO_FEW, Run.Pause.CAP)


@router.get("/models")
def list_models(request: HttpRequest) -> Any:
    """The Rings, Stacks and Clusters that can run, and wait for no person."""
    return {"object": "list", "data": models.listed(_token(request).membership.team)}


@router.get("/models/{path:model}")
def read_model(request: HttpRequest, model: str) -> Any:
    asked, depth = models.called(_token(request).membership.team, model)
    models.check(asked)
    return models.described(asked, depth)


@router.post(
    "/chat/completions",
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
)
def complete_chat(request: HttpRequest) -> JsonResponse:
    """OpenAI's Chat Completions, with a Ring's name as `model`. It answers when the run ends.

    The extra key `verdion` holds the run's report and `url`. A retry gets the same run.
    """
    token, asked = _token(request), CompletionRequest.read(request.read(CHAT_BYTES))
    me, gist = token.membership, asked.gist()
    conversation = Conversation.of(asked.messages)
    ring, depth = models.called(me.team, asked.model)
    question = asked.question(ring.name, depth, conversation.text)
    question.files = [*question.files, *conversation.uploads]

    def start(prepare: idempotency.Prepare | None) -> Run:
        models.check(ring)
        task, settings = question.as_task(), question.settings(me.team)
        task.context = conversation.context()
        settings["files"] += conversation.files(me)
        options = {"owner": me.user, "rate": rates.API_RUNS, "prepare": prepare, **settings}
        return runs.start_run(ring, task, **options)

    key, held = request.headers.get("Idempotency-Key"), None
    if key is None:
        retries = min(id_in(request.headers.get("X-Stainless-Retry-Count", "")), 1000)
        ticket = tickets.take(token, digest(gist), retries)
        key, held = ticket.key, (ticket.pk, ticket.turn)
    try:
        run, new = idempotency.once(me.team_id, key, gist, start)
        if not new and run.owner_id == me.user_id:
            _go_on(run, question)
    except Exception:
        if held:
            tickets.give_up(*held)
        raise
    pending = Pending(
        run=run.pk,
        code=run.code,
        team=me.team_id,
        token=token.pk,
        ticket=held,
        url=make_full_address(request, run.get_absolute_url()),
        model=asked.model,
        created=int(run.started_at.timestamp()),
        stream=bool(asked.stream),
        include_usage=bool(asked.stream_options and asked.stream_options.include_usage),
        stop=asked.stop,
        repeated=not new,
        ignored=asked.ignored,
    )
    return JsonResponse(pending.model_dump(), status=HANDED_OVER)


def _go_on(run: Run, question: Question) -> None:
    """To send a request again is to try again. Only a higher budget lets the run spend more."""
    more = (question.budget_usd or 0) > run.budget_usd
    more = more or (question.budget_calls or 0) > run.budget_calls
    if run.pause in _MENDABLE or (run.pause == Run.Pause.BUDGET and more):
        # It has ended meanwhile, or the cap still holds. Either way, the wait will say so.
        with suppress(BadInput):
            runs.resume_run(run, run.owner, **question.budget() if more else {})


def _token(request: HttpRequest) -> Token:
    token: Token = vars(request)["auth"]
    return token
