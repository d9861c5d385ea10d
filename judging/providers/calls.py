"""What goes into a model call, and the record that it leaves."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from rings.config.presets import CONTEXT_TOKENS, PRESETS

_VERSION = re.compile(r"(?<!/)/v\d+(?:alpha|beta)?\d*$")
_AZURE = re.compile(r"https://[^/]+\.(?:openai|cognitiveservices|services\.ai)\.azure\.com(?:/|$)")


@dataclass(frozen=True)
class Endpoint:
    api: str
    base_url: str
    key: str = field(default="", repr=False)
    preset: str = ""

    @property
    def address(self) -> str:
        """The base URL without stray spaces or slashes; the preset's own if none is given."""
        known = PRESETS.get(self.preset)
        return self.base_url.strip().rstrip("/") or (known.base_url if known else "")

    @property
    def root(self) -> str:
        """The address without a version path at its end."""
        return _VERSION.sub("", self.address)

    @property
    def vendor(self) -> str:
        """The preset, named or recognised by its address; "" for any other server."""
        if self.preset:
            return self.preset
        if _AZURE.match(self.address):
            return "azure"
        for name, known in PRESETS.items():
            if known.base_url and _VERSION.sub("", known.base_url) == self.root:
                return name
        return ""

    def bearer(self) -> dict[str, str]:
        return self.key_header("authorization", "Bearer ")

    def key_header(self, name: str, prefix: str = "") -> dict[str, str]:
        key = self.key.strip()
        return {name: prefix + key} if key else {}


@dataclass(frozen=True)
class Prompt:
    model: str
    system: str
    user: str
    schema: dict[str, Any] | None
    max_tokens: int
    context_tokens: int = CONTEXT_TOKENS
    timeout: float = 600.0

    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": self.user}]


@dataclass
class Exchange:
    """Filled in as far as the call got, because a failed call may still be billed.

    `input_tokens` includes both cache counts, and `output_tokens` includes hidden reasoning.
    """

    request: str = ""
    response: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: Decimal | None = None
