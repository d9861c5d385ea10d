"""The team's comments on a run."""

from __future__ import annotations

from django.db.models import QuerySet

from tournaments.models import Comment, Run
from verdion_site.pages.run.page import RunPage, Shown
from verdion_site.pages.run_forms import CommentForm

COMMENTS_SHOWN = 20


def show_comments(page: RunPage) -> Shown:
    if not page.access.member:
        return {}
    comments = list_comments(page.run)
    # A template calls these if it needs them.
    return {
        "comment_form": CommentForm(),
        "latest_comments": lambda: [*comments.reverse()[:COMMENTS_SHOWN]][::-1],
        "earlier_comments": lambda: max(0, comments.count() - COMMENTS_SHOWN),
    }


def list_comments(run: Run) -> QuerySet[Comment]:
    return run.comments.select_related("user")
