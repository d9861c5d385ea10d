from __future__ import annotations

import secrets
import time
from contextlib import suppress
from typing import Any, Literal

from django.http import HttpRequest, JsonResponse
from ninja import Router

from rings.errors import BadInput
from rings.models import Flow, Ring, Token
from rings.security import rates
from rings.security.tokens import digest
from rings.text import id_in
from tournaments.actions import runs
from tournaments.depths import Depth
from tournaments.intake import idempotency
from tournaments.models import Run
from verdion_site.api.chat import callers, housekeeping, models, tickets
from verdion_site.api.chat.answers import Pending
from verdion_site.api.chat.completion_request import CompletionRequest
from verdion_site.api.chat.messages import NO_TOOLS, Conversation, guess_prompt_tokens
from verdion_site.api.chat.response_request import read_response_request
from verdion_site.api.chat.waiting import HANDED_OVER
from verdion_site.api.shapes import Question
from verdion_site.faults import CHAT_BYTES
from verdion_site.pages.shown_link import make_full_address

router = Router(tags=["A Ring as a model"])
_STOPS = "Depot, 0, 0\nMill, 3, 4\nInn, 3, 0\nFarm, 0, 4"
_MENDABLE = (Run.Pause.FAILURE, Run.Pause.TOO_FEW, Run.Pause.CAP)


def _describe_body(**given: Any) -> dict[str, Any]:
    """A route reads its body itself, since pictures can make it larger than Django would parse."""
    example = {"model": "starter", **given}
    body = {"schema": {"type": "object", "required": [*example]}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": body}}}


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
    openapi_extra=_describe_body(messages=[{"role": "user", "content": _STOPS}]),
)
def complete_chat(request: HttpRequest) -> JsonResponse:
    """OpenAI's Chat Completions, with a Ring's name as `model`. It answers when the run ends.

    The extra key `verdion` holds the run's report and `url`. A retry gets the same run.
    """
    return _hand_over(request, CompletionRequest.read(request.read(CHAT_BYTES)), "completion")


@router.post("/responses", openapi_extra=_describe_body(input=_STOPS))
def create_response(request: HttpRequest) -> JsonResponse:
    """OpenAI's Responses, with a Ring's name as `model`. It works as Chat Completions does."""
    return _hand_over(request, read_response_request(request), "response")


def _hand_over(
    request: HttpRequest, asked: CompletionRequest, form: Literal["completion", "response"]
) -> JsonResponse:
    token = _token(request)
    asked.refuse_what_cannot_be_done()
    ring, depth = models.called(token.membership.team, asked.model)
    pending = Pending(
        form=form,
        code=secrets.token_hex(12),
        team=token.membership.team_id,
        token=token.pk,
        model=asked.model,
        created=int(time.time()),
        stream=bool(asked.stream),
        include_usage=bool(asked.stream_options and asked.stream_options.include_usage),
        stop=asked.stop,
        wants_json=bool(asked.json_check),
        prompt_tokens=guess_prompt_tokens(asked.messages),
        ignored=asked.ignored,
    )
    if chore := housekeeping.recognise(asked):
        pending.ready = housekeeping.answer(chore, asked, ring, token.membership)
    else:
        run, new = _find_or_start_run(request, asked, ring, depth)
        pending.run, pending.code, pending.repeated = run.pk, run.code, not new
        pending.url = make_full_address(request, run.get_absolute_url())
        pending.created = int(run.started_at.timestamp())
    return JsonResponse(pending.model_dump(), status=HANDED_OVER)


def _find_or_start_run(
    request: HttpRequest, asked: CompletionRequest, ring: Ring | Flow, depth: Depth
) -> tuple[Run, bool]:
    token, gist = _token(request), asked.gist()
    me, conversation = token.membership, Conversation.of(asked.messages)
    if asked.offers_tools and conversation.instructions:
        conversation.instructions.append(NO_TOOLS)
    question = asked.question(ring.name, depth, conversation.text)
    question.files = [*question.files, *conversation.uploads]

    def start(prepare: idempotency.Prepare | None) -> Run:
        models.check(ring)
        task, settings = question.as_task(), question.settings(me.team)
        task.context = conversation.context()
        settings["again"] = question.earlier_review(request)
        settings["files"] += conversation.files(me)
        options = {"owner": me.user, "rate": rates.API_RUNS, "prepare": prepare, **settings}
        return runs.start_run(ring, task, **options)

    if (key := request.headers.get("Idempotency-Key")) is None:
        retries = min(id_in(request.headers.get("X-Stainless-Retry-Count", "")), 1000)
        caller = callers.current.get() or tickets.Caller()
        key = tickets.take(caller, token, digest(gist), retries)
    run, new = idempotency.once(me.team_id, key, gist, start)
    if not new and run.owner_id == me.user_id:
        _go_on(run, question)
    return run, new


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
