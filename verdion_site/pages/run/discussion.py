from __future__ import annotations

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from rings.access import visitor_of
from tournaments.access import open_run
from tournaments.actions.comments import add_comment, delete_comment
from verdion_site.pages.forms import faults_on
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.parts.comments import COMMENTS_SHOWN, list_comments, show_comments
from verdion_site.pages.run_forms import CommentForm


def comment(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    form, shown = CommentForm(request.POST), page_for(access).fill(show_comments)
    if request.method != "POST":
        page = Paginator(list_comments(access.run), COMMENTS_SHOWN).get_page(
            request.GET.get("page")
        )
        return render(request, "run/comments.html", shown | {"page": page})
    if form.is_valid():
        with faults_on(form):
            add_comment(access.run, access.user, form.cleaned_data["text"])
            response = render(request, "run/_commented.html", shown)
            return trigger_client_event(response, "stored")
    return render(request, "run/_comment_form.html", shown | {"comment_form": form})


@require_POST
def uncomment(request: HttpRequest, code: str, comment_id: int) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    if found := access.run.comments.filter(pk=comment_id).first():
        if not (found.user == access.user or (access.member and access.member.is_admin)):
            raise PermissionDenied("Only its author or an admin can delete a comment.")
        delete_comment(found)
    return redirect(f"{access.address}#discussion")
