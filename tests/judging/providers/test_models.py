import pytest

from judging.providers import Endpoint, list_models
from tests.judging.providers.shapes import GOOD, KEY, error, failure_of, kind

OPENAI = [
    {"id": "a"},
    {"id": "a"},
    {"id": "text-embedding-3-small"},
    {"id": "b", "capabilities": {"completion_chat": True}},
    {"id": "ocr", "capabilities": {"completion_chat": False}},
    {"id": "base", "capabilities": {"chat_completion": False}},
    {"id": "painter", "architecture": {"output_modalities": ["image"]}},
    None,
]
OLLAMA = [
    {"name": "a"},
    {"name": "b", "capabilities": ["completion"]},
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
    {"models": [google("b")]},
]


def models(server, api):
    return list_models(Endpoint(api, server.url, KEY))


@pytest.mark.parametrize(
    ("api", "pages", "paths"),
    [
        ("openai", [{"data": OPENAI}], ["/v1/models"]),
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
