from django.apps import AppConfig
from django.db.models.signals import post_delete, pre_delete


class RingsConfig(AppConfig):
    name = "rings"

    def ready(self) -> None:
        from rings import experts, teams

        post_delete.connect(teams.member_removed, "rings.Membership")
        pre_delete.connect(experts.expert_removed, "rings.Expert")
