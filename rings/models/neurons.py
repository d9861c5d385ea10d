from __future__ import annotations

import json
import os
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from rings.config.presets import HOSTED, IDLE_SECONDS, PRESETS
from rings.config.programs import installed_programs
from rings.errors import BadInput
from rings.models.invitations import Expert
from rings.models.people import Named
from rings.security import keys
from rings.signals import address_changed

MAX_CONCURRENCY = 1000
PRICE_FIELDS = ("input_price", "output_price", "cached_price")
_OR_PUT_BACK = ", or put back the earlier secret.key or VERDION_SECRET_KEY."


def validate_address(address: str) -> None:
    """Looser than Django's URL check, which refuses container names such as http://ollama."""
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or address.split() != [address]:
        raise ValidationError("Give a full address, such as http://127.0.0.1:9000/.")
    if parts.username or parts.password:
        raise ValidationError("Leave the name and password out: addresses are not encrypted.")


def between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Keyed(Named):
    """Something outside that may want a key."""

    sealed_key = models.TextField(blank=True, editable=False)
    api_key_env = models.CharField(
        "key variable",
        max_length=100,
        blank=True,
        validators=[
            # Messages repeat the name, so nothing that looks like a key may pass for one.
            RegexValidator(
                r"\A(?:[A-Z_][A-Z0-9_]*|[a-z_]+)\Z",
                "Give the variable's name, such as OPENAI_API_KEY, and not the key itself.",
            )
        ],
        help_text="An environment variable that holds the key. It overrides a stored key.",
    )

    class Meta(Named.Meta):
        abstract = True

    def set_key(self, key: str) -> None:
        self.sealed_key = keys.seal(key) if key else ""

    def key(self) -> str:
        if self.api_key_env:
            if key := os.environ.get(self.api_key_env, "").strip():
                return key
            raise BadInput(f"The environment variable {self.api_key_env} is not set.")
        lost = f"The key of “{self}” was stored under another SECRET_KEY. Enter it again"
        return keys.unseal(self.sealed_key, lost + _OR_PUT_BACK) if self.sealed_key else ""


class Provider(Keyed):
    class Api(models.TextChoices):
        OPENAI = "openai", "OpenAI-compatible"
        RESPONSES = "responses", "OpenAI Responses"
        ANTHROPIC = "anthropic"
        GEMINI = "gemini"
        OLLAMA = "ollama"

    preset = models.CharField(
        max_length=20,
        blank=True,
        choices=[(name, preset.label) for name, preset in PRESETS.items()],
        help_text="Fills in the API and address if you leave them empty.",
    )
    api = models.CharField("API", max_length=20, choices=Api, blank=True)
    base_url = models.CharField(
        "address", max_length=500, blank=True, validators=[validate_address]
    )
    sealed_headers = models.TextField(blank=True, editable=False)
    max_concurrency = models.PositiveSmallIntegerField(
        "calls at once", default=4, validators=between(1, MAX_CONCURRENCY)
    )

    stream = models.BooleanField(
        default=True, help_text="Turn this off only for a server whose streams are faulty."
    )
    # By model: what has been found out about it, and what a Ring file says in place of that.
    # `rings/config/profiles.py` reads and writes them.
    profiles = models.JSONField(default=dict, blank=True, editable=False)
    overrides = models.JSONField(default=dict, blank=True, editable=False)

    def clean(self) -> None:
        if preset := PRESETS.get(self.preset):
            self.api, self.base_url = self.api or preset.api, self.base_url or preset.base_url
        elif self.api in PRESETS and not self.base_url:
            self.base_url = PRESETS[self.api].base_url
        elif self.api == "responses" and not self.base_url:
            self.base_url = PRESETS["openai"].base_url
        if not self.api:
            raise ValidationError({"api": f"Choose a preset or one of: {', '.join(self.Api)}."})
        if not self.base_url:
            like = f", such as {preset.example}" if preset else ""
            fault = f"This provider has no standard address. Give one{like}."
            raise ValidationError({"base_url": fault})

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    def set_headers(self, headers: Mapping[str, str]) -> None:
        self.sealed_headers = keys.seal(json.dumps(dict(headers))) if headers else ""

    def headers(self) -> dict[str, str]:
        if not self.sealed_headers:
            return {}
        lost = f"The headers of “{self}” were stored under another SECRET_KEY. Enter them again"
        return dict(json.loads(keys.unseal(self.sealed_headers, lost + _OR_PUT_BACK)))

    @property
    def is_hosted(self) -> bool:
        """At its maker's own address with the team's own key, so a team's admin may change it."""
        hosted = HOSTED.get(self.preset)
        return bool(hosted and hosted.base_url == self.base_url and not self.api_key_env)


class PriceList(models.Model):
    """The list prices as a site admin last downloaded them."""

    content = models.TextField()
    reader = models.CharField(max_length=50)  # the version of genai-prices that could read it
    stored_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Prices of {self.stored_at:%Y-%m-%d}"


class Neuron(Named):
    class Kind(models.TextChoices):
        MODEL = "model", "Model"
        HTTP = "http", "Program over HTTP"
        PYTHON = "python", "Python program"
        HUMAN = "human", "Person"

    class Effort(models.TextChoices):
        NONE = "none"
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"

    NEEDS = {
        "model": ("provider", "model"),
        "http": ("url",),
        "python": ("program",),
        "human": ("email",),
    }

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.MODEL)
    provider = models.ForeignKey(Provider, models.RESTRICT, null=True, blank=True)
    model = models.CharField(max_length=200, blank=True, help_text="As the provider names it.")
    bias = models.TextField(
        blank=True,
        max_length=4000,
        help_text="conservative, creative, consistency-focused, or your own words. "
        "It shapes both writing and judging.",
    )
    max_tokens = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=between(16, 500_000),
        help_text="The cap on a reply, reasoning included. Doubled once if a reply is cut off. "
        "Leave it empty for as much as the model's profile allows, up to 64,000.",
    )
    effort = models.CharField(
        max_length=10,
        choices=Effort,
        blank=True,
        help_text="How hard a reasoning model thinks. Room for that is added to the cap.",
    )
    judging_effort = models.CharField(
        max_length=10,
        choices=Effort,
        blank=True,
        help_text="Its effort as a judge. Leave it empty for the same as when it writes.",
    )
    sees_pictures = models.BooleanField(
        null=True, blank=True, help_text="If this is unknown, the model's profile decides."
    )
    context_tokens = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=between(512, 2_000_000),
        help_text="Its context window, half of which files may fill. "
        "Leave it empty to go by the model's profile.",
    )
    input_price = models.DecimalField(
        max_digits=10,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text="US dollars per million tokens. Leave both empty for the listed price.",
    )
    output_price = models.DecimalField(
        max_digits=10, decimal_places=4, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    cached_price = models.DecimalField(
        max_digits=10,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text="For input that is read from the provider's cache. Empty means the input price.",
    )
    url = models.CharField("address", max_length=500, blank=True, validators=[validate_address])
    program = models.CharField(max_length=100, blank=True, help_text="An entry point's name.")
    email = models.EmailField(
        "e-mail", blank=True, help_text="They are mailed when a run first needs them."
    )
    max_concurrency = models.PositiveSmallIntegerField(
        "calls at once",
        default=8,
        validators=between(1, MAX_CONCURRENCY),
        help_text="For a program. Models share their provider's limit.",
    )
    timeout_seconds = models.PositiveIntegerField(default=600, validators=between(1, 86_400))
    idle_seconds = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=between(1, 86_400),
        help_text=f"How long a reply that has begun may stand still. Empty means {IDLE_SECONDS}.",
    )

    def save(self, **options: Any) -> None:
        self.email = self.email.lower() if self.kind == "human" else ""
        before = None
        if self.pk and self.email:
            stored = Neuron.objects.filter(pk=self.pk).values("email")
            before = Expert.objects.filter(team=self.team_id, email__in=stored).first()
        super().save(**options)
        if self.email:
            expert = Expert.of(self.team_id, self.email)
            if before and before != expert:
                address_changed.send(None, old=before, new=expert, neuron_id=self.pk)

    def clean(self) -> None:
        faults = {
            field: f"A neuron of kind “{self.kind}” needs this."
            for field in self.NEEDS.get(self.kind, ())
            if not getattr(self, field)
        }
        if self.kind == "python" and self.program not in installed_programs():
            known = ", ".join(sorted(installed_programs()))
            faults["program"] = f"Name an installed program: {known}."
        if (self.input_price is None) != (self.output_price is None):
            missing = "input_price" if self.input_price is None else "output_price"
            faults[missing] = "Give both prices, or neither."
        elif self.input_price is None and self.cached_price is not None:
            faults["cached_price"] = "Give the input and output prices too."
        if self.provider and self.provider.team_id != self.team_id:
            faults["provider"] = "This provider belongs to another team."
        if faults:
            raise ValidationError(faults)

    @property
    def identity(self) -> str:
        """What a track record is of. With another model or prompt, the neuron starts afresh."""
        traits = [self.kind, *(getattr(self, name) for name in self.NEEDS[self.kind][-1:])]
        if self.kind == "model":
            traits.append(self.bias.strip())
        return f"{self.pk}:{blake2b(repr(traits).encode(), digest_size=4).hexdigest()}"

    @property
    def place(self) -> str:
        """Where a task's text goes when this neuron is asked."""
        if self.kind == "model" and self.provider:
            name, host = self.provider.name, self.provider.host
            return host if name == host else f"{name} ({host})"
        return urlsplit(self.url).netloc if self.kind == "http" else "programs on this server"
