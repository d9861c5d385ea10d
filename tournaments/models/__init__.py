from tournaments.models.evidence import Attachment, Memory, Piece, Snapshot, TrailStep
from tournaments.models.imports import ImportedRun
from tournaments.models.live_drafts import LiveDraft
from tournaments.models.notices import Channel, News, Notice
from tournaments.models.outside import ChatTicket, Delivery, IdempotencyKey
from tournaments.models.passages import Passage
from tournaments.models.people import Comment, Event, Participant, Ruling, Settlement, Share
from tournaments.models.runs import Assignment, Round, Run
from tournaments.models.saved_tasks import SavedTask
from tournaments.models.tasks import MAX_CRITERIA, MAX_TASK, Task, title_of
from tournaments.models.track import Outcome, Row, Showing, Triage, Weighing
from tournaments.models.usage import OpenCall, Usage

__all__ = [
    "MAX_CRITERIA",
    "MAX_TASK",
    "Assignment",
    "Attachment",
    "Channel",
    "ChatTicket",
    "Comment",
    "Delivery",
    "Event",
    "IdempotencyKey",
    "ImportedRun",
    "LiveDraft",
    "Memory",
    "News",
    "Notice",
    "OpenCall",
    "Outcome",
    "Participant",
    "Passage",
    "Piece",
    "Round",
    "Row",
    "Ruling",
    "Run",
    "SavedTask",
    "Settlement",
    "Share",
    "Showing",
    "Snapshot",
    "Task",
    "TrailStep",
    "Triage",
    "Usage",
    "Weighing",
    "title_of",
]
