"""What every route of the API shares: its token, its rate, and the shape of its errors."""

from __future__ import annotations

import json
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser
from ninja.security import HttpBearer

from rings.access import act_as
from rings.errors import BadInput, Conflict, TooMany
from rings.models import Token
from rings.security import rates
from rings.security.api_tokens import use_token
from rings.text import storable
from verdion_site.api.chat.routes import router as chat_router
from verdion_site.api.routes import router
from verdion_site.api.saved_tasks import router as saved_tasks_router
from verdion_site.faults import Refused, fault, speaks_openai

_NO_TOKEN = "Send a live token as `Authorization: Bearer TOKEN`. The API page makes one."
_DEAD_TOKEN = "This token is unknown or was revoked. Send a live token. The API page makes one."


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


class Api(NinjaAPI):
    _schema: OpenAPISchema | None = None

    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        """Work the schema out only once, since that is slow and anyone may ask for it."""
        self._schema = self._schema or super().get_openapi_schema(**where)
        return self._schema


api = Api(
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
for routes in router, saved_tasks_router, chat_router:
    api.add_router("", routes)


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case AuthenticationError():
            sent = request.headers.get("Authorization", "").lower().split()
            cause = _DEAD_TOKEN if sent[:1] == ["bearer"] and sent[1:] else _NO_TOKEN
            response = fault(request, 401, cause)
            response["WWW-Authenticate"] = "Bearer"
            return response
        case TooMany():
            response = fault(request, 429, str(error))
            response["Retry-After"] = str(error.seconds)
            return response
        case PermissionDenied():
            return fault(request, 403, str(error))
        case Http404():
            return fault(request, 404, "This team has no such run.")
        case Conflict():
            return fault(request, 409, str(error))
        case Refused():
            return fault(request, error.status, str(error), param=error.param, code=error.code)
        case HttpError():
            cause = f"The body is not readable JSON: {error.__cause__}"
            return fault(request, error.status_code, cause)
        case ValidationError():
            return fault(request, 422, " ".join(map(_in_words, error.errors[:10])))
    return fault(request, 422, str(error))


def _in_words(error: dict[str, Any]) -> str:
    # Of a body's, the second part is the name of a parameter here.
    where = error["loc"][2:3] if error["loc"][0] == "body" else error["loc"][1:2]
    return f"{next(iter(where), 'The body')}: {error['msg']}."


for kind in AuthenticationError, PermissionDenied, Http404, HttpError, ValidationError, BadInput:
    api.add_exception_handler(kind, _refuse)


@csrf_exempt
def _no_route(request: HttpRequest) -> HttpResponse:
    where = "They are listed at /api/v1/docs, with no final slash."
    if speaks_openai(request):
        where = "Of OpenAI's, Verdion has /models, /chat/completions and /responses."
    return fault(request, 404, f"There is no such route. {where}")


def urls() -> tuple[list[Any], str, str]:
    (*routes, root), app, namespace = api.urls
    found: list[Any] = [*routes, re_path("", _no_route, name="no-route"), root]
    for each in found:
        login_not_required(each.callback)  # A token lets in, and a session never does.
    return found, app, namespace
