"""Where a model is reached, and with which secrets."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rings.config.presets import PRESETS

if TYPE_CHECKING:
    from rings.models import Provider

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


def endpoint_of(provider: Provider) -> Endpoint:
    return Endpoint(provider.api, provider.base_url, provider.key(), provider.preset)
