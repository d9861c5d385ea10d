"""The providers that Verdion knows by name. Any other compatible server works by its address."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

# Ollama's window unless a neuron sets its own. It reloads the model whenever this changes.
CONTEXT_TOKENS = 16384
# How long a reply that has begun may stand still, unless a neuron sets its own limit.
IDLE_SECONDS = 120
# US dollars for a million tokens in and out, for a model with no known price. Few cost more.
CAUTIOUS_PRICES = Decimal(10), Decimal(50)


@dataclass(frozen=True)
class Preset:
    label: str
    api: str  # The wire format: one of `Provider.Api`.
    base_url: str
    needs_key: bool
    # The cloud whose credentials on this server stand in for a key: "aws", "google" or "entra".
    sign_in: str = ""
    example: str = ""  # An address to go by, where each customer has their own.


_AZURE = "https://NAME.openai.azure.com/openai/v1"
_BEDROCK = "https://bedrock-mantle.us-east-1.api.aws"
_VERTEX = "https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global"

PRESETS: dict[str, Preset] = {
    "openai": Preset("OpenAI", "openai", "https://api.openai.com/v1", True),
    "anthropic": Preset("Anthropic", "anthropic", "https://api.anthropic.com", True),
    "gemini": Preset("Google Gemini", "gemini", "https://generativelanguage.googleapis.com", True),
    "ollama": Preset("Ollama", "ollama", "http://localhost:11434", False),
    "openrouter": Preset("OpenRouter", "openai", "https://openrouter.ai/api/v1", True),
    "azure": Preset("Azure OpenAI", "openai", "", True, example=_AZURE),
    "azure-entra": Preset("Azure OpenAI, with Entra sign-in", "openai", "", False, "entra", _AZURE),
    "bedrock": Preset("Amazon Bedrock", "anthropic", "", False, "aws", _BEDROCK),
    "vertex": Preset("Google Vertex AI", "gemini", "", False, "google", _VERTEX),
    "groq": Preset("Groq", "openai", "https://api.groq.com/openai/v1", True),
    "deepseek": Preset("DeepSeek", "openai", "https://api.deepseek.com/v1", True),
    "mistral": Preset("Mistral", "openai", "https://api.mistral.ai/v1", True),
    "xai": Preset("xAI", "openai", "https://api.x.ai/v1", True),
    "together": Preset("Together", "openai", "https://api.together.ai/v1", True),
    "fireworks": Preset("Fireworks", "openai", "https://api.fireworks.ai/inference/v1", True),
    "cerebras": Preset("Cerebras", "openai", "https://api.cerebras.ai/v1", True),
    "vllm": Preset("vLLM", "openai", "http://localhost:8000/v1", False),
    "lmstudio": Preset("LM Studio", "openai", "http://localhost:1234/v1", False),
    "llamacpp": Preset("llama.cpp", "openai", "http://localhost:9931/v1", False),
}
# At their makers' own addresses, so a team's admin may use them without a site admin.
HOSTED = {name: preset for name, preset in PRESETS.items() if preset.needs_key and preset.base_url}
