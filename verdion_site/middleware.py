"""Refusals that come before any view."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from tournaments.files.contents import MAX_BYTES

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_unfit(handle: Handler) -> Handler:
    def checked(request: HttpRequest) -> HttpResponse:
        most, length = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, request.headers.get("Content-Length")
        most = MAX_BYTES if request.path == "/api/v1/files" else most
        # PostgreSQL cannot even look for one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refuse(request, 400, "The address holds a NUL character.")
        if _is_api(request) and length and length.isdecimal() and int(length[:20]) > most:
            return _refuse(request, 413, f"A request may have up to {most // 10**6} MB.")
        return handle(request)

    return checked


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _refuse(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": cause}, status=status)
    return render(request, "400.html", {"cause": cause}, status=status)
