"""What holds for every request: refusals that no view gives, and durable writes."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rings.db import disk
from tournaments.files.contents import MAX_BYTES
from verdion_site.faults import CHAT_BYTES, CHAT_PATH, fault

Handler = Callable[[HttpRequest], HttpResponse]
_WITH_FILES = {"/api/v1/files": MAX_BYTES, CHAT_PATH: CHAT_BYTES}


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


def _explained(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if response.status_code == 500 and (full := disk.fault()):
        return _refuse(request, 503, full)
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
    return render(request, f"{status // 100}00.html", {"cause": cause}, status=status)
