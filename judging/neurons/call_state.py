from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from judging.contract import Request, ToolCall
from judging.providers import Exchange, Picture
from rings.config.lineup import Member
from tournaments.files.allowances import Allowance
from tournaments.protocol.replies import Reply
from tournaments.scheduler.usage import Spend

Answer = Reply | ToolCall


@dataclass
class Asking:
    """One call to one neuron. `exchange` and what follows it are filled in even if it fails."""

    member: Member
    request: Request
    more_room: bool = False  # the last reply was cut off
    pictures: list[tuple[str, Picture]] = field(default_factory=list)  # each with its place
    pictures_left_out: int = 0
    allowance: Allowance = field(default_factory=Allowance)
    on_text: Callable[[str], None] | None = None  # hears a draft as it is written
    # Hears what the prompt of a model's call costs, just before it is sent.
    on_send: Callable[[Spend], None] | None = None
    exchange: Exchange = field(default_factory=Exchange)
    spend: Callable[[], Spend] = Spend  # so far, at any moment of the call
    shared: str = ""  # the beginning of the prompt, which the run's other calls repeat
