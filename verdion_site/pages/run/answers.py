"""The forms of a brief: answers to its questions, and its title."""

from __future__ import annotations

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rings.access import visitor_of
from rings.errors import BadInput
from tournaments.access import open_run
from tournaments.actions import answers
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.views import draw_run


def answer_questions(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    if request.method != "POST":
        return redirect(access.run)
    boxes = (re.fullmatch(r"answer-([0-9]{1,3})", name) for name in request.POST)
    typed = {int(box[1]): request.POST.get(box[0], "") for box in boxes if box}
    try:
        following = answers.answer(access.run, access.user, typed, settles=access.steers)
    except BadInput as error:
        return draw_run(request, page_for(access), typed_answers=typed, answer_fault=str(error))
    request.session["stored_draft"] = f"answers/{code}/{access.user.pk}"
    return redirect(following)


def rename(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "steers")
    if request.method == "POST":
        title = request.POST.get("title", "")
        try:
            answers.rename(access.run, title)
        except BadInput as error:
            return draw_run(request, page_for(access), typed_title=title, title_fault=str(error))
        request.session["stored_draft"] = f"title/{code}/{access.user.pk}"
    return redirect(access.run)
