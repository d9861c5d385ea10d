"""The providers that Verdion knows by name. Any other compatible server works by its address."""

from __future__ import annotations

from dataclasses import dataclass

# Ollama's window unless a neuron sets its own. It reloads the model whenever this changes.
CONTEXT_TOKENS = 16384


@dataclass(frozen=True)
class Preset:
    label: str
    api: str  # The wire format: "openai", "anthropic", "gemini" or "ollama".
    base_url: str
    needs_key: bool


PRESETS: dict[str, Preset] = {
    "openai": Preset("OpenAI", "openai", "https://api.openai.com/v1", True),
    "anthropic": Preset("Anthropic", "anthropic", "https://api.anthropic.com", True),
    "gemini": Preset("Google Gemini", "gemini", "https://generativelanguage.googleapis.com", True),
    "ollama": Preset("Ollama", "ollama", "http://localhost:11434", False),
    "openrouter": Preset("OpenRouter", "openai", "https://openrouter.ai/api/v1", True),
    # Every Azure resource has its own address: https://NAME.openai.azure.com/openai/v1.
    "azure": Preset("Azure OpenAI", "openai", "", True),
    "groq": Preset("Groq", "openai", "https://api.groq.com/openai/v1", True),
    "deepseek": Preset("DeepSeek", "openai", "https://api.deepseek.com/v1", True),
    "mistral": Preset("Mistral", "openai", "https://api.mistral.ai/v1", True),
    "vllm": Preset("vLLM", "openai", "http://localhost:8000/v1", False),
    "lmstudio": Preset("LM Studio", "openai", "http://localhost:1234/v1", False),
    "llamacpp": Preset("llama.cpp", "openai", "http://localhost:9931/v1", False),
}
# At their makers' own addresses, so a team's admin may use them without a site admin.
HOSTED = {name: preset for name, preset in PRESETS.items() if preset.needs_key and preset.base_url}
