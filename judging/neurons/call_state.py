from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

from judging.contract import Request, ToolCall
from judging.providers import Exchange, Picture
from rings.config.lineup import Member
from tournaments.protocol.replies import Reply

Answer = Reply | ToolCall


@dataclass
class Asking:
    """One call to one neuron. `exchange` and what follows it are filled in even if it fails."""

    member: Member
    request: Request
    more_room: bool = False  # the last reply was cut off
    pictures: list[tuple[str, Picture]] = field(default_factory=list)  # each with its place
    pictures_left_out: int = 0
    on_text: Callable[[str], None] | None = None  # hears a draft as it is written
    exchange: Exchange = field(default_factory=Exchange)
    cost: Decimal | None = Decimal(0)
    saved: Decimal = Decimal(0)  # by the provider's cache
    shared: str = ""  # the beginning of the prompt, which the run's other calls repeat
