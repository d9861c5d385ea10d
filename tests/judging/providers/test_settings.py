"""The settings of providers and model neurons, from a Ring file or Admin to the wire."""

import pytest

from judging.worker.probe import probe_neuron
from rings.config import ring_file
from rings.config.lineup import Member
from rings.config.profiles import profile_of
from rings.errors import BadInput
from rings.models import Neuron, Provider, Team
from tests.judging.providers.shapes import KEY, openai
from tests.support.driving import all_stored
from tests.support.visitors import member

SECRET = "wrkspc_0123456789"
FORM = {"name": "p", "max_concurrency": 4}


def apply(provider="preset: openai", neuron=""):
    text = (
        f"providers:\n  p: {{{provider}}}\nneurons:\n  n: {{provider: p, model: gpt-6, {neuron}}}"
    )
    ring_file.apply(Team.default(), ring_file.read(text.encode()))
    return Neuron.objects.get(name="n")


def test_a_ring_files_settings_reach_the_server(db, server):
    address = f"api: openai, base_url: '{server.url}'"
    neuron = apply(f"{address}, stream: no, headers: {{X-Space: {SECRET}}}", "effort: High")
    server.play(openai("It is 42."))
    probe_neuron(neuron)
    sent = server.requests[0]
    assert (sent.headers["x-space"], sent.body["reasoning_effort"]) == (SECRET, "high")
    assert "stream" not in sent.body and SECRET not in all_stored()
    assert apply(address).provider.headers() == {"x-space": SECRET}
    assert apply(f"{address}, headers: {{}}").provider.headers() == {}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("", ("", "", True, 120)),
        ("effort: high, sees_pictures: no", ("high", "high", False, 120)),
        ("effort: high, judging_effort: low, idle_seconds: 9", ("high", "low", True, 9)),
    ],
)
def test_what_a_run_freezes(db, given, expected):
    frozen = Member.of(apply(neuron=given))
    assert (
        frozen.effort,
        frozen.judging_effort,
        frozen.sees_pictures,
        frozen.idle_seconds,
    ) == expected


@pytest.mark.parametrize(
    ("provider", "neuron", "words"),
    [
        ("preset: openai", "effort: most", "not one of: none, low, medium, high"),
        ("preset: openai", "sees_pictures: maybe", "sees_pictures: .* must be either"),
        ("preset: openai", "idle_seconds: 0", "idle_seconds"),
        ("preset: openai", "cached_price: 1", "input and output prices too"),
        ("preset: vertex", "", "such as https://aiplatform"),
        ("preset: openai, header: {a: b}", "", "Did you mean “headers”"),
        ("preset: openai, headers: [a]", "", "key: value"),
        ("preset: openai, headers: {a: [b]}", "", "quotation marks"),
        ("preset: openai, headers: {Host: a}", "", "sets the header “host” itself"),
        ("preset: openai, headers: {a b: c}", "", "must look like"),
        ('preset: openai, headers: {a: "b\\nc: d"}', "", "one line"),
    ],
)
def test_a_wrong_setting_is_named(db, provider, neuron, words):
    with pytest.raises(BadInput, match=words):
        apply(provider, neuron)


def test_headers_typed_into_admin_are_kept_and_never_shown(db):
    admin, provider = member("admin", "admin"), apply().provider
    page = f"/admin/rings/provider/{provider.pk}/change/"
    refused = admin.post(page, FORM | {"headers": f"a: {SECRET}\n{SECRET}"}).text
    assert "Header 2 must look like" in refused and SECRET not in refused
    for typed in f"A: {SECRET}\r\n\r\nb: c:d", "":
        admin.post(page, FORM | {"headers": typed})
        assert Provider.objects.get().headers() == {"a": SECRET, "b": "c:d"}
    assert SECRET not in admin.get(page).text + all_stored()
    admin.post(page, FORM | {"forget_headers": "on"})
    assert Provider.objects.get().headers() == {}


def test_a_teams_admin_gets_neither_the_servers_identity_nor_headers_on_its_gateway(db, server):
    admin = member("admin", "admin")
    provider = apply(f"preset: bedrock, base_url: '{server.url}'").provider
    provider.set_key(KEY)
    provider.save()
    page = f"/admin/rings/provider/{provider.pk}/change/"
    assert admin.get(page).status_code == 200
    assert admin.post(page, FORM | {"headers": "a: b", "forget_key": "on"}).status_code == 302
    provider.refresh_from_db()
    assert (provider.key(), provider.headers()) == (KEY, {})
    for preset in "bedrock", "other":
        form = {"preset": preset, "base_url": server.url, "key": KEY}
        assert admin.post("/connect/", form).status_code == 403


SEEING = """gpt-4o-mini gpt-6-luna o3 anthropic/claude-opus-5 gemini-4-argon gemma3:12b llava:7b
qwen2.5vl:7b Qwen/Qwen3-VL-8B-Instruct llama3.2-vision pixtral-large-latest grok-4.6"""
BLIND = """gpt-3.5-turbo gpt-4 o3-mini gpt-oss-120b gpt-4o-audio-preview gemma3:1b smollm2:1.7b
llama-3.3-70b-versatile deepseek-chat qwen3:8b my-deployment"""


def test_sight_goes_by_the_name_and_an_unknown_name_is_blind():
    names, provider = f"{SEEING} {BLIND}".split(), Provider(api="openai")
    assert [name for name in names if profile_of(provider, name).pictures] == SEEING.split()
