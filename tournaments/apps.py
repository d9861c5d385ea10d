from django.apps import AppConfig
from django.db.models.signals import pre_delete


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from tournaments import sharing
        from tournaments.people import attendance

        pre_delete.connect(attendance.expert_removed, "rings.Expert")
        pre_delete.connect(sharing.member_removed, "rings.Membership")
