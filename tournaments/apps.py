from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import pre_delete

_KINDS = (
    *("tournament", "track.calibration", "track.evaluation"),
    *("flows.kinds", "convergence.kinds", "tiebreak.kinds"),
)


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from rings.signals import access_changed
        from tournaments import live, sharing, signals
        from tournaments.people import attendance

        for module in _KINDS:
            import_module(f"tournaments.{module}")
        signals.run_changed.connect(live.announce)
        access_changed.connect(live.announce)
        pre_delete.connect(attendance.expert_removed, "rings.Expert")
        pre_delete.connect(sharing.member_removed, "rings.Membership")
