from django.db import transaction
from django.dispatch import Signal

# `team_id`. Someone may have lost access. Only a nudge: open sockets check access again.
access_changed = Signal()
# `old` and `new` Expert, and `neuron_id` if only that neuron has moved. A receiver may refuse.
address_changed = Signal()


def announce_access(team_id: int) -> None:
    transaction.on_commit(lambda: access_changed.send_robust(None, team_id=team_id))
