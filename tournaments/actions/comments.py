"""What a team says about a run. No neuron or guest reads it."""

from rings.errors import BadInput, check_length
from rings.models import User
from rings.security import rates
from tournaments.models import Comment, Run
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on

MAX_LENGTH = 10_000
MAX_COMMENTS = 500


def add_comment(run: Run, user: User, text: str) -> None:
    if not text.strip():
        raise BadInput("The comment is empty.")
    check_length("A comment", text, MAX_LENGTH)
    with acting_on(run):
        latest = run.comments.last()
        if latest and (latest.user_id, latest.text) == (user.pk, text):
            return  # a double click
        if run.comments.count() >= MAX_COMMENTS:
            raise BadInput(f"A run may have up to {MAX_COMMENTS} comments.")
        rates.COMMENTS.spend(user.pk)
        run.comments.create(user=user, text=text)
        change(run)


def delete_comment(comment: Comment) -> None:
    with acting_on(comment.run):
        comment.delete()
        change(comment.run)
