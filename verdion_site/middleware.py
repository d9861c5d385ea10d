"""What holds for every request: refusals that no view gives, and durable writes."""

import sys
from collections.abc import Callable

from django.conf import settings
from django.core.signals import got_request_exception
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from rings.db import disk
from rings.db.transactions import DATABASE_AWAY
from tournaments.files.contents import MAX_BYTES
from verdion_site.faults import CHAT_BYTES, CHAT_PATHS, fault

Handler = Callable[[HttpRequest], HttpResponse]
_WITH_FILES = {"/api/v1/files": MAX_BYTES} | dict.fromkeys(CHAT_PATHS, CHAT_BYTES)
_DATABASE_AWAY = "The database cannot be reached. Try again in a moment."
_RETRY_SECONDS = 5


def refuse_unfit(handle: Handler) -> Handler:
    def checked(request: HttpRequest) -> HttpResponse:
        most, length = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, request.headers.get("Content-Length")
        most = _WITH_FILES.get(request.path, most)
        # PostgreSQL cannot even look for one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refuse(request, 400, "The address holds a NUL character.")
        if _is_api(request) and length and length.isdecimal() and int(length[:20]) > most:
            return _refuse(request, 413, f"A request may have up to {most // 10**6} MB.")
        return _explained(request, handle(request))

    return checked


def store_durably(handle: Handler) -> Handler:
    def stored(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD"):
            return handle(request)
        with disk.syncing():
            return handle(request)

    return stored


@receiver(got_request_exception)
def _note_outage(request: HttpRequest | None = None, **_: object) -> None:
    """Django hands a middleware only the 500, and not the error behind it."""
    if request and isinstance(sys.exception(), DATABASE_AWAY):
        vars(request)["outage"] = _DATABASE_AWAY


def _explained(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if response.status_code == 500 and (cause := disk.fault() or vars(request).get("outage")):
        refusal = _refuse(request, 503, cause)
        refusal["Retry-After"] = str(_RETRY_SECONDS)
        return refusal
    if _is_api(request) and response.status_code == 500:
        return _refuse(request, 500, "Something broke. The server's log has the cause.")
    if _is_api(request) and response.status_code == 405:
        refusal = _refuse(request, 405, f"This route takes {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal
    return response


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _refuse(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if _is_api(request):
        return fault(request, status, cause)
    # With the request, a page would look its visitor up in a database that may be away.
    visit = request if status < 500 else None
    page = render_to_string(f"{status // 100}00.html", {"cause": cause}, visit)
    return HttpResponse(page, status=status)
