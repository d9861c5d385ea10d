from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rings.access import user_of
from rings.errors import BadInput
from rings.forms import refuse_faults
from rings.models import User
from tournaments import settling
from tournaments.access import open_run
from tournaments.forms import SettleForm
from tournaments.models import Run
from tournaments.pages.run import run_page


def settle(request: HttpRequest, code: str) -> HttpResponse:
    user = user_of(request)
    run = open_run(user, code)
    if request.method != "POST":
        return redirect(run)
    form = SettleForm(request.POST)
    try:
        refuse_faults(form)
        return redirect(_go(request.POST.get("way"), run, user, form))
    except BadInput as error:
        form.add_error(None, str(error))
    return run_page(request, code, form)


def _go(way: str | None, run: Run, user: User, form: SettleForm) -> Run:
    given = form.cleaned_data
    if way == "choose":
        settling.choose_position(run, user, given["position"], given["reason"])
        return run
    if way == "rerun":
        return settling.rerun(run, user, given["clarification"])
    if ring := run.team.ring_set.filter(pk=given["ring"]).first():
        return settling.pass_to_ring(run, user, ring, given["clarification"])
    raise BadInput("Pick the Ring to pass this to.")
