import pytest

from judging.providers import Endpoint, describe_models, list_models
from tests.judging.providers.shapes import GOOD, KEY, error, failure_of, kind

NOT_CHAT = """gpt-realtime gpt-audio-mini gpt-4o-mini-tts gpt-image-1 sora-2 davinci-002
gpt-3.5-turbo-instruct o3-deep-research computer-use-preview grok-imagine-video
meta-llama/llama-prompt-guard-2-86m"""
OPENAI = [
    {"id": "a"},
    {"id": "a"},
    {"id": "text-embedding-3-small"},
    {"id": "b", "capabilities": {"completion_chat": True}},
    {"id": "ocr", "capabilities": {"completion_chat": False}},
    {"id": "base", "capabilities": {"chat_completion": False}},
    {"id": "painter", "architecture": {"output_modalities": ["image"]}},
    {"id": "flux", "type": "image"},
    {"id": "bge", "supports_chat": False},
    *({"id": name} for name in NOT_CHAT.split()),
    None,
]
OLLAMA = [
    {"name": "a"},
    {"name": "b", "capabilities": ["completion"]},
    {"name": "nomic-embed-text"},
    {"name": "c", "capabilities": ["embedding"]},
]
ANTHROPIC = [
    {"data": [{"id": "a"}], "has_more": True, "last_id": "a"},
    {"data": [{"id": "b"}], "has_more": False, "last_id": "b"},
]


def google(name, method="generateContent"):
    return {"name": f"models/{name}", "supportedGenerationMethods": [method]}


GEMINI = [
    {"models": [google("a"), google("c", "embedContent")], "nextPageToken": "t="},
    {"models": [google("b"), google("gemini-2.5-flash-preview-tts")]},
]


def models(server, api):
    return list_models(Endpoint(api, server.url, KEY))


@pytest.mark.parametrize(
    ("api", "pages", "paths"),
    [
        ("openai", [{"data": OPENAI}], ["/v1/models"]),
        ("openai", [OPENAI], ["/v1/models"]),  # Together sends the bare list.
        ("responses", [{"data": OPENAI}], ["/v1/models"]),
        ("ollama", [{"models": OLLAMA}], ["/api/tags"]),
        ("anthropic", ANTHROPIC, ["/v1/models?limit=1000", "/v1/models?limit=1000&after_id=a"]),
        (
            "gemini",
            GEMINI,
            ["/v1beta/models?pageSize=1000", "/v1beta/models?pageSize=1000&pageToken=t%3D"],
        ),
    ],
)
def test_every_page_is_read_and_only_chat_models_are_kept(server, api, pages, paths):
    server.play(*pages)
    assert models(server, api) == ["a", "b"]
    assert [request.path for request in server.requests] == paths
    assert all(KEY in str(request.headers) for request in server.requests)


@pytest.mark.parametrize(("api", "page"), [("anthropic", ANTHROPIC[0]), ("gemini", GEMINI[0])])
def test_a_server_that_ignores_paging_is_not_asked_for_ever(server, api, page):
    server.play(page)
    assert models(server, api) == ["a"]


@pytest.mark.parametrize(
    ("api", "page"), [("openai", {"data": None}), ("gemini", {}), ("ollama", {"models": []})]
)
def test_no_models(server, api, page):
    server.play(page)
    assert models(server, api) == []


@pytest.mark.parametrize("api", GOOD)
def test_failures(server, api):
    server.play(error(401, f"Bad key {KEY}"), {"status": "ok"})
    failure = failure_of(models, server, api)
    assert kind(failure) == "permanent"
    assert "Bad key [hidden]" in str(failure)
    assert "not a list of models" in str(failure_of(models, server, api))


def test_azure_lists_its_deployments_and_not_its_catalogue(server):
    deployed = {"eyes": "gpt-5.5", "plain": "DeepSeek-V3", "index": "text-embedding-3-large"}
    server.play({"data": [{"id": name, "model": model} for name, model in deployed.items()]})
    pasted = f"{server.url}/openai/deployments/eyes/chat/completions?api-version=2024-10-21"
    endpoint = Endpoint("openai", pasted, KEY, "azure")
    served = {name: facts["serves"] for name, facts in describe_models(endpoint).items()}
    assert served == {"eyes": "gpt-5.5", "plain": "DeepSeek-V3"}
    assert server.requests[0].path == "/openai/deployments?api-version=2023-03-15-preview"
    server.play(error(404, "Resource not found"))
    assert list_models(endpoint) == ["eyes"]
    failure = failure_of(list_models, Endpoint("openai", server.url, KEY, "azure"))
    assert "Name them yourself" in str(failure)


@pytest.mark.parametrize(
    ("preset", "api", "page", "path", "name"),
    [
        (
            "bedrock",
            "anthropic",
            {"data": [{"id": "anthropic.claude-opus-5"}, {"id": "openai.gpt-oss-120b"}]},
            "/v1/models",
            "anthropic.claude-opus-5",
        ),
        (
            "vertex",
            "gemini",
            {
                "publisherModels": [
                    {"name": f"publishers/google/models/{n}"} for n in ("gemini-4", "veo")
                ]
            },
            "/v1beta1/publishers/google/models?pageSize=100",
            "gemini-4",
        ),
    ],
)
def test_the_clouds_lists(server, preset, api, page, path, name):
    server.play(page)
    assert list_models(Endpoint(api, f"{server.url}/mine", KEY, preset)) == [name]
    assert server.requests[0].path == path


@pytest.mark.parametrize(
    ("api", "said", "sees"),
    [
        ("openai", {}, None),
        ("openai", {"architecture": {"input_modalities": ["text", "image"]}}, True),
        ("openai", {"architecture": {"input_modalities": ["text"]}}, False),
        ("openai", {"capabilities": {"vision": False}}, False),
        ("anthropic", {"capabilities": {"image_input": {"supported": True}}}, True),
        ("ollama", {"capabilities": ["completion", "vision"]}, True),
    ],
)
def test_what_a_list_says_of_pictures(server, api, said, sees):
    server.play({"data": [{"id": "m", **said}], "models": [{"name": "m", **said}]})
    assert describe_models(Endpoint(api, server.url))["m"].get("pictures") == sees


YES, NO = {"supported": True}, {"supported": False}


@pytest.mark.parametrize(
    ("api", "said", "facts"),
    [
        ("openai", {"shutdown_date": "2027-02-01"}, {"shutdown": "2027-02-01"}),
        ("openai", {"shutdown_date": None, "context_length": 9000}, {"window": 9000}),
        ("openai", {"shutdown_date": "<b>", "context_length": 1}, {}),
        ("openai", {"top_provider": {"max_completion_tokens": 4096}}, {"cap": 4096}),
        ("anthropic", {"lifecycle": "deprecated"}, {"shutdown": "soon"}),
        ("anthropic", {"retires_at": "2027-03-04T00:00:00Z"}, {"shutdown": "2027-03-04"}),
        ("anthropic", {"lifecycle": "retired"}, None),
        ("anthropic", {"lifecycle": "active", "max_tokens": 32_000}, {"cap": 32_000}),
        ("anthropic", {"capabilities": {"structured_outputs": NO}}, {"schemas": False}),
        (
            "anthropic",
            {"capabilities": {"thinking": {"types": {"enabled": YES, "adaptive": NO}}}},
            {"thinking": "budget"},
        ),
        ("gemini", google("m") | {"outputTokenLimit": 8192}, {"cap": 8192}),
    ],
)
def test_what_else_a_list_says(server, api, said, facts):
    server.play({"data": [{"id": "m", **said}], "models": [said]})
    assert describe_models(Endpoint(api, server.url)).get("m") == facts
