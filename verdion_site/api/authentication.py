"""What every route of the API shares: its token, its rate, and the shape of its errors."""

from __future__ import annotations

import json
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from ninja.security import HttpBearer

from rings.access import act_as
from rings.errors import BadInput, Conflict, TooMany
from rings.models import Token
from rings.security import rates
from rings.security.api_tokens import use_token
from rings.text import storable
from verdion_site.api.routes import router

_NO_TOKEN = "Send a live token as `Authorization: Bearer TOKEN`. The API page makes one."


class TeamToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := use_token(token):
            rates.API_REQUESTS.spend(found.pk)
            act_as(request, found.membership)
        return found


class StorableJson(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body: dict[str, Any] = storable(json.loads(request.body))
        return body


api = NinjaAPI(
    title="Verdion",
    version="1",
    description="Put tasks to a team's Rings, and read the results. A token acts as the member who "
    "made it. Make one under **API** in the menu, then choose **Authorize** here.",
    urls_namespace="api",
    auth=TeamToken(),
    parser=StorableJson(),
    docs_decorator=csp_update({"img-src": [SELF, "data:"]}),  # Its icons are in its style sheet.
    # Or the page would send this server's address to an outside validator.
    docs=Swagger(settings={"validatorUrl": None, "persistAuthorization": False}),
)
api.add_router("", router)


def _fault(status: int, detail: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case AuthenticationError():
            return _fault(401, _NO_TOKEN, **{"WWW-Authenticate": "Bearer"})
        case PermissionDenied():
            return _fault(403, str(error))
        case Http404():
            return _fault(404, "This team has no such run.")
        case Conflict():
            return _fault(409, str(error))
        case TooMany():
            return _fault(429, str(error), **{"Retry-After": str(error.seconds)})
        case HttpError():
            return _fault(error.status_code, f"The body is not readable JSON: {error.__cause__}")
        case ValidationError():
            return _fault(422, " ".join(map(_in_words, error.errors[:10])))
    return _fault(422, str(error))


def _in_words(fault: dict[str, Any]) -> str:
    # Of a body's, the second part is the name of a parameter here.
    where = fault["loc"][2:3] if fault["loc"][0] == "body" else fault["loc"][1:2]
    return f"{next(iter(where), 'The body')}: {fault['msg']}."


for kind in AuthenticationError, PermissionDenied, Http404, HttpError, ValidationError, BadInput:
    api.add_exception_handler(kind, _refuse)


@csrf_exempt
def _no_route(request: HttpRequest) -> HttpResponse:
    return _fault(
        404, "There is no such route. They are listed at /api/v1/docs, with no final slash."
    )


def urls() -> tuple[list[Any], str, str]:
    (*routes, root), app, namespace = api.urls
    found: list[Any] = [*routes, re_path("", _no_route, name="no-route"), root]
    for each in found:
        login_not_required(each.callback)  # A token lets in, and a session never does.
    return found, app, namespace
