from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path

from judging.pages import connect, forecast
from rings import pages as accounts
from rings.models import Team
from tournaments.pages import ask, escalation, home, run


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    ready = Team.objects.exists()
    return HttpResponse("ok" if ready else "no team", "text/plain", 200 if ready else 503)


urlpatterns = [
    path("", home.home, name="home"),
    path("ask/", ask.ask, name="ask"),
    path("ask/forecast/", forecast.forecast, name="forecast"),
    path("connect/", connect.connect, name="connect"),
    path("runs/<code>/", run.run_page, name="run"),
    path("runs/<code>/matches/<match_id>/", run.match, name="match"),
    path("runs/<code>/solutions/<solution_id>/", run.solution, name="solution"),
    path("runs/<code>/steer/", run.steer, name="steer"),
    path("runs/<code>/settle/", escalation.settle, name="settle"),
    path("runs/<code>/export.json", run.export_json, name="export-json"),
    path("runs/<code>/export.md", run.export_markdown, name="export-markdown"),
    path("setup/<token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
]
