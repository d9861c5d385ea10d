"""The API's errors: in Verdion's shape, or in OpenAI's where a client of OpenAI's is asking."""

from __future__ import annotations

import re
from typing import Any

from django.http import HttpRequest, JsonResponse

from rings.errors import BadInput

CHAT_PATHS, CHAT_BYTES = ("/api/v1/chat/completions", "/api/v1/responses"), 50_000_000
# With the routes that Verdion lacks, so that a client which tries one can show why it failed.
_OPENAI_PATH = re.compile(r"/api/v1/(models|chat|completions|responses|embeddings)(/|$)")
_TYPES = {401: "authentication_error", 402: "insufficient_quota", 429: "rate_limit_error"}
_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


class Refused(BadInput):
    """With the fields by which a client of OpenAI's tells one refusal from another."""

    def __init__(self, message: str, param: str | None, code: str, status: int = 400) -> None:
        super().__init__(message)
        self.param, self.code, self.status = param, code, status


def speaks_openai(request: HttpRequest) -> bool:
    return bool(_OPENAI_PATH.match(request.path))


def fault(request: HttpRequest, status: int, cause: str, **fields: str | None) -> JsonResponse:
    if not speaks_openai(request):
        return JsonResponse({"detail": cause}, status=status)
    status = 400 if status == 422 else status
    response = JsonResponse(openai_error(status, cause, **fields), status=status)
    if status == 409:  # OpenAI's clients would try it again.
        response["X-Should-Retry"] = "false"
    return response


def openai_error(status: int, cause: str, **fields: str | None) -> dict[str, Any]:
    kind = "server_error" if status >= 500 else _TYPES.get(status, "invalid_request_error")
    error = {"message": cause, "type": kind, "param": None, "code": _CODES.get(status)}
    return {"error": error | fields}
