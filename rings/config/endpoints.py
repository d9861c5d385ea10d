"""Where a model is reached, and with which secrets."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from rings.config.presets import PRESETS

if TYPE_CHECKING:
    from rings.models import Provider

_VERSION = re.compile(r"(?<!/)/v\d+(?:alpha|beta)?\d*$")
# People paste the whole address of a call, as a provider's examples show it.
_CALL = re.compile(
    r"(?<!/)/(?:chat/completions|responses)$|(?<=/v1)/messages$|(?<=/api)/chat$"
    r"|(?:/publishers/\w+)?/models/[^/]+:\w+$"
)
AZURE = re.compile(r"https://[^/]+\.(?:openai|cognitiveservices|services\.ai)\.azure\.com(?=/|$)")
# A shorter value is a setting such as "true", which would be hidden wherever it occurs.
_SECRET_HEADER_CHARS = 8
_PRIVATE_NAME = re.compile(r"[^.]+|.*\.(?:localhost|local|internal|lan|home\.arpa)")


@dataclass(frozen=True)
class Endpoint:
    api: str
    base_url: str
    key: str = field(default="", repr=False)
    preset: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    @property
    def address(self) -> str:
        """The base URL without its query or a call's path; the preset's own if none is given."""
        known = PRESETS.get(self.preset)
        given = re.split(r"[?#]", self.base_url)[0].strip().rstrip("/")
        return _CALL.sub("", given) or (known.base_url if known else "")

    @property
    def query(self) -> str:
        """It goes with every request, except for the version, which Azure's v1 routes refuse."""
        pairs = self.base_url.strip().partition("#")[0].partition("?")[2].split("&")
        unwanted = ("alt=", "api-version=") if self.vendor == "azure" else ("alt=",)
        return "&".join(pair for pair in pairs if pair and not pair.startswith(unwanted))

    @property
    def origin(self) -> str:
        return "/".join(self.address.split("/")[:3])

    @property
    def root(self) -> str:
        """The address without a version path at its end."""
        return _VERSION.sub("", self.address)

    @property
    def azure_resource(self) -> str:
        """The portal shows the address of a deployment, a project or one format, all below this."""
        if AZURE.match(self.address):
            return self.origin
        return re.sub(r"(?<!/)/(?:openai|anthropic)(?:/.*)?$", "", self.address)

    @property
    def vendor(self) -> str:
        """The preset, named or recognised by its address; "" for any other server."""
        if self.preset:
            return self.preset.removesuffix("-entra")
        if AZURE.match(self.address):
            return "azure"
        root = self.root
        for name, known in PRESETS.items():
            if known.base_url and _VERSION.sub("", known.base_url) == root:
                return name
        return ""

    @property
    def sign_in(self) -> str:
        """The cloud whose credentials are used. An address alone never earns them."""
        known = PRESETS.get(self.preset)
        return known.sign_in if known and not self.key.strip() else ""

    @property
    def is_local(self) -> bool:
        """Whether it runs the model on its owner's own machine, so that no call is charged for.

        A private address is not enough, since a gateway to paid models may have one too.
        """
        known = PRESETS.get(self.vendor)
        if not (self.api == "ollama" or (known and not (known.needs_key or known.sign_in))):
            return False
        named = bool(self.preset) or self.api == "ollama"
        keyless = not (self.key.strip() or self.headers)
        return keyless or (named and _is_private(urlsplit(self.address).hostname or ""))

    @property
    def secrets(self) -> list[str]:
        """Also a header's last word, since a server may echo a token without its "Bearer"."""
        values = [*self.headers.values(), *(v.rpartition(" ")[2] for v in self.headers.values())]
        return [self.key, *(each for each in values if len(each) >= _SECRET_HEADER_CHARS)]

    def is_ollama_cloud(self, model: str) -> bool:
        """A local Ollama passes some models on to its maker's servers."""
        return self.origin == "https://ollama.com" or model.endswith(("-cloud", ":cloud"))

    def bearer(self) -> dict[str, str]:
        return self.key_header("authorization", "Bearer ")

    def key_header(self, name: str, prefix: str = "") -> dict[str, str]:
        key = self.key.strip()
        return {name: prefix + key} if key else {}


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return bool(_PRIVATE_NAME.fullmatch(host))


def endpoint_of(provider: Provider) -> Endpoint:
    return Endpoint(
        provider.api, provider.base_url, provider.key(), provider.preset, provider.headers()
    )
