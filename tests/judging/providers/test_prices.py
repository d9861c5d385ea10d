from dataclasses import replace
from decimal import Decimal

import pytest

from judging.providers import Endpoint, Exchange, prices
from judging.providers.prices import price, saving
from rings.config import price_list
from rings.models import PriceList
from tests.support.server import Reply
from tests.support.visitors import member

USED = Exchange(input_tokens=2000, output_tokens=1000)
pytestmark = pytest.mark.usefixtures("db")

OPENAI = Endpoint("openai", "https://api.openai.com/v1")
LOCAL = Endpoint("ollama", "http://localhost:11434")


def hosted(preset):
    return Endpoint("openai", "", preset=preset)


def test_an_override_beats_a_reported_cost_which_beats_the_list():
    reported = replace(USED, cost=Decimal(7))
    assert price(OPENAI, "gpt-4o", reported, (Decimal(1), Decimal(3))) == Decimal("0.005")
    assert price(OPENAI, "gpt-4o", reported) == 7
    assert price(OPENAI, "gpt-4o", replace(USED, cost=Decimal(0))) == 0


def test_an_override_needs_counts_unless_it_is_zero():
    assert price(LOCAL, "m", Exchange(), (Decimal(0), Decimal(0))) == 0
    assert price(OPENAI, "m", Exchange(input_tokens=5), (Decimal(1), Decimal(1))) is None


@pytest.mark.parametrize(
    ("endpoint", "model"),
    [
        (OPENAI, "gpt-4o"),
        (hosted("azure"), "gpt-4o"),
        (hosted("anthropic"), "claude-sonnet-4-5"),
        (hosted("gemini"), "models/gemini-2.5-flash"),
        (hosted("openrouter"), "openai/gpt-4o"),
        (hosted("groq"), "llama-3.3-70b-versatile"),
        (hosted("deepseek"), "deepseek-chat"),
        (hosted("mistral"), "mistral-large-latest"),
        (hosted("azure-entra"), "gpt-4o"),
        (hosted("bedrock"), "anthropic.claude-opus-5"),
        (hosted("vertex"), "gemini-2.5-flash"),
        (hosted("together"), "zai-org/GLM-5.2"),
        (hosted("fireworks"), "accounts/fireworks/models/qwen3-235b-a22b"),
        (hosted("cerebras"), "gpt-oss-120b"),
        (Endpoint("openai", "https://api.x.ai/v1"), "grok-3"),
    ],
)
def test_listed_models_have_a_price(endpoint, model):
    assert 0 < price(endpoint, model, USED) < 1


def test_cached_input_is_cheaper():
    cached = replace(USED, cache_read_tokens=1500)
    assert price(OPENAI, "gpt-4o", cached) < price(OPENAI, "gpt-4o", USED)


@pytest.mark.parametrize(
    ("endpoint", "model", "exchange"),
    [
        (OPENAI, "no-such-model", USED),
        (OPENAI, "whisper-1", USED),  # Listed, but not priced by the token.
        (OPENAI, "gpt-4o", Exchange()),
        (OPENAI, "gpt-4o", replace(USED, cache_read_tokens=9000)),
        (LOCAL, "gpt-oss:120b-cloud", USED),
        (Endpoint("ollama", "https://ollama.example", "a key"), "m", USED),
        (Endpoint("openai", "http://localhost:4000/v1"), "gpt-4o", USED),  # It may be a gateway.
        (Endpoint("openai", "http://localhost:8000/v1", "a key"), "gpt-4o", USED),
        (Endpoint("openai", "https://gateway.example/v1"), "gpt-4o", USED),
    ],
)
def test_unknown_is_not_zero(endpoint, model, exchange):
    assert price(endpoint, model, exchange) is None


def test_a_model_listed_as_free_costs_nothing():
    assert price(hosted("openrouter"), "deepseek-chat:free", USED) == 0


def test_cached_tokens_have_a_price_of_their_own_if_one_is_given():
    cached, prices = replace(USED, cache_read_tokens=1500), (Decimal(10), Decimal(30))
    assert price(LOCAL, "m", cached, prices) == Decimal("0.05")
    assert price(LOCAL, "m", cached, prices, Decimal(1)) == Decimal("0.0365")
    assert saving(LOCAL, "m", cached, prices, Decimal(1)) == Decimal("0.0135")


def test_filling_a_cache_costs_extra_and_reading_it_saves():
    claude = hosted("anthropic"), "claude-sonnet-4-5"
    assert saving(*claude, replace(USED, cache_write_tokens=1000)) == Decimal("-0.00075")
    assert saving(*claude, replace(USED, cache_read_tokens=1000)) == Decimal("0.0027")
    assert saving(OPENAI, "m", replace(USED, cache_read_tokens=1000)) is None


@pytest.mark.parametrize(
    "endpoint",
    [
        LOCAL,
        hosted("lmstudio"),
        Endpoint("openai", "http://localhost:8000/v1"),
        Endpoint("openai", "http://10.0.0.7:9000/v1", "a key", "vllm"),
        Endpoint("ollama", "http://ollama:11434", "a key"),
    ],
)
def test_a_local_model_is_free_with_or_without_counts(endpoint):
    assert price(endpoint, "gpt-4o", USED) == price(endpoint, "gpt-4o", Exchange()) == 0


def test_the_newest_claude_models_have_a_price():
    anthropic = Endpoint("anthropic", "", preset="anthropic")
    assert all(price(anthropic, f"claude-{name}-5-6", USED) for name in ("opus", "sonnet"))


@pytest.fixture
def download(server, monkeypatch):
    monkeypatch.setattr(prices, "LIST_ADDRESS", server.url)
    monkeypatch.setattr(price_list, "LOOK_SECONDS", 0)
    given = {"refresh_prices": "1"}
    yield lambda client: client.post("/admin/rings/provider/", given, follow=True)
    PriceList.objects.all().delete()
    price_list.load()


@pytest.mark.parametrize("has_units", [True, False])
def test_a_site_admin_downloads_newer_prices(download, server, owner, client, has_units):
    from genai_prices.data_units import unit_data

    model = {"id": "gpt-9", "match": {"equals": "gpt-9"}, "context_window": 5000}
    model["prices"] = {"input_mtok": 3, "output_mtok": 3}
    listed = [{"id": "openai", "name": "OpenAI", "api_pattern": "https://api", "models": [model]}]
    million = Exchange(input_tokens=1_000_000, output_tokens=0)
    server.play({"units": unit_data, "providers": listed} if has_units else listed)
    assert download(member("admin", "admin")).status_code == 403
    assert price(OPENAI, "gpt-9", million) is None and not server.requests
    assert "the prices of 1 model" in download(client).text
    assert price(OPENAI, "gpt-9", million) == 3
    assert price_list.find_window("gpt-9", OPENAI.base_url) == 5000

    for bad in Reply("Away", 503), "<html>", [], {"providers": 1}:
        server.play(bad)
        assert "stay as they were" in download(client).text
    assert price(OPENAI, "gpt-9", million) == 3

    # Other processes go by the database, and an upgrade brings a list of its own.
    reader = PriceList.objects.get().reader
    PriceList.objects.update(reader="0.1")
    assert price(OPENAI, "gpt-9", million) is None
    PriceList.objects.update(reader=reader)
    assert price(OPENAI, "gpt-9", million) == 3
