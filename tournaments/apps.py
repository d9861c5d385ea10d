from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save, pre_delete

_KINDS = (
    "tournament",
    "calibration",
    "evaluation",
    "flows.flow_run",
    "convergence.convergence_run",
    "tiebreak.tiebreak_run",
)


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from rings.signals import access_changed, address_changed
        from tournaments import signals
        from tournaments.actions import share_links
        from tournaments.live import changes
        from tournaments.notices import keepers
        from tournaments.people import addresses, attendance
        from tournaments.scheduler import endings

        for module in _KINDS:
            import_module(f"tournaments.kinds.{module}")
        signals.run_changed.connect(changes.announce)
        access_changed.connect(changes.announce)
        address_changed.connect(addresses.follow)
        post_migrate.connect(endings.store_after_migrating, self)
        pre_delete.connect(attendance.expert_removed, "rings.Expert")
        pre_delete.connect(share_links.member_removed, "rings.Membership")
        pre_delete.connect(keepers.member_removed, "rings.Membership")
        pre_delete.connect(keepers.account_removed, "rings.User")
        post_save.connect(keepers.account_saved, "rings.User")
