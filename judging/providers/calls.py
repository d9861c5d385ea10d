"""What goes into a model call, and the record that it leaves."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from rings.config.presets import CONTEXT_TOKENS, IDLE_SECONDS


@dataclass(frozen=True)
class Picture:
    media_type: str  # Every format takes image/png and image/jpeg.
    data: bytes = field(repr=False)

    @cached_property
    def base64(self) -> str:
        return b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


@dataclass(frozen=True)
class PrefixEnd:
    """Later calls will repeat everything before this part, so it is worth caching."""


Part = str | Picture | PrefixEnd


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user"]
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        """Texts are joined as they are, so each must bring its own line breaks."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]


@dataclass(frozen=True)
class Prompt:
    """`system` and `user` are each a text, or the parts of a message. Pictures go in `user`."""

    model: str
    system: str | Sequence[Part]
    user: str | Sequence[Part]
    schema: dict[str, Any] | None
    max_tokens: int | None  # None leaves it to the model's profile.
    context_tokens: int = CONTEXT_TOKENS
    timeout: float = 600.0
    effort: str = ""  # "none", "low", "medium" or "high". Empty leaves it to the model.
    more_room: bool = False  # The last reply was cut off.
    idle_seconds: float = IDLE_SECONDS
    # Hears the whole text so far, a few times a second. That is never yet an answer.
    on_text: Callable[[str], None] | None = field(default=None, compare=False)

    @property
    def conversation(self) -> list[Message]:
        system, user = Message("system", _parts(self.system)), Message("user", _parts(self.user))
        return [system, user] if system.text else [user]

    @property
    def pictures(self) -> list[Picture]:
        return self.conversation[-1].pictures

    @property
    def has_prefix(self) -> bool:
        return any(PrefixEnd() in message.parts for message in self.conversation)

    def messages(self) -> list[dict[str, str]]:
        """The conversation's text alone."""
        return [{"role": each.role, "content": each.text} for each in self.conversation]


def _parts(content: str | Sequence[Part]) -> tuple[Part, ...]:
    return (content,) if isinstance(content, str) else tuple(part for part in content if part != "")


@dataclass
class Exchange:
    """Filled in as far as the call got, because a failed call may still be billed.

    `input_tokens` includes both cache counts, and `output_tokens` includes hidden reasoning.
    The guessed tokens come on top: they are for requests that the provider gave no count of.
    """

    request: str = ""
    response: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: Decimal | None = None
    guessed_input_tokens: int = 0
    guessed_output_tokens: int = 0
