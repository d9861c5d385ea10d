from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal

from judging.contract import Request, ToolCall
from judging.providers import Exchange
from rings.config.lineup import Member
from tournaments.protocol.replies import Reply

Answer = Reply | ToolCall


@dataclass
class Asking:
    """One call to one neuron. `exchange` and `cost` are filled in even if it fails."""

    member: Member
    request: Request
    more_room: bool = False  # the last reply was cut off
    exchange: Exchange = field(default_factory=Exchange)
    cost: Decimal | None = Decimal(0)
