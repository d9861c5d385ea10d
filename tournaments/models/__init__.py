from tournaments.models.outside import Delivery, IdempotencyKey
from tournaments.models.people import Comment, Event, Participant, Settlement, Share
from tournaments.models.runs import MAX_CRITERIA, MAX_TASK, Assignment, Round, Run, Task, title_of
from tournaments.models.usage import Usage

__all__ = [
    "MAX_CRITERIA",
    "MAX_TASK",
    "Assignment",
    "Comment",
    "Delivery",
    "Event",
    "IdempotencyKey",
    "Participant",
    "Round",
    "Run",
    "Settlement",
    "Share",
    "Task",
    "Usage",
    "title_of",
]
