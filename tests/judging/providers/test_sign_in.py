"""Bedrock, Vertex and Entra, through the real credential libraries and made-up credentials."""

import json
import os
import socket
import sys
import time
from datetime import datetime
from urllib.parse import parse_qs

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from judging.providers import Exchange, sign_in
from tests.judging.providers.shapes import (
    KEY,
    anthropic,
    ask,
    error,
    failure_of,
    gemini,
    kind,
    openai,
)
from tests.support.server import FakeServer, Reply

TOKEN = "token-0123456789abcdefghij"
PROJECT = "/v1/projects/p/locations/global"


@pytest.fixture(autouse=True)
def _nothing_of_this_machine(monkeypatch, tmp_path):
    """Left alone, the libraries would use a developer's credentials, or ask a metadata server."""
    theirs = (
        "AWS_",
        "BOTO_",
        "GOOGLE_",
        "GCE_",
        "CLOUDSDK_",
        "AZURE_",
        "IDENTITY_",
        "MSI_",
        "IMDS_",
    )
    for name in list(os.environ):
        if name.startswith(theirs) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    absent = str(tmp_path / "absent")
    for name in "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG":
        monkeypatch.setenv(name, absent)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", absent)
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "EnvironmentCredential")
    look_up = socket.getaddrinfo

    def loopback_only(host, *more, **options):
        if host != "127.0.0.1":
            pytest.fail(f"A library tried to reach {host}.")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    sign_in.forget()
    yield
    sign_in.forget()


@pytest.fixture
def tokens():
    with FakeServer() as tokens:
        lasting = {"expires_in": 3600, "expires_on": int(time.time()) + 3600}
        tokens.play({"access_token": TOKEN, "token_type": "Bearer", **lasting})
        yield tokens


@pytest.fixture
def aws(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUP")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up")
    monkeypatch.setenv("AWS_SESSION_TOKEN", TOKEN)
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")


@pytest.fixture
def google(monkeypatch, tmp_path, tokens):
    pem = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "project_id": "p", "client_email": "a@example.com"}
    account |= {"private_key": pem.decode(), "token_uri": tokens.url}
    (file := tmp_path / "account.json").write_text(json.dumps(account))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file))


def test_bedrock_gets_a_signature_of_the_very_request(server, aws, monkeypatch):
    from botocore import auth, awsrequest, credentials

    monkeypatch.setattr(auth, "get_current_datetime", lambda: datetime(2030, 1, 1))
    server.play(anthropic(), error(403, f"Bad token {TOKEN}"))
    assert ask(server, "anthropic", preset="bedrock", key="", user="é") == "Hello"
    [sent] = server.requests
    assert sent.path == "/anthropic/v1/messages"
    again = awsrequest.AWSRequest("POST", server.url + sent.path, data=json.dumps(sent.body))
    identity = credentials.Credentials("MADEUP", "made-up", TOKEN)
    auth.SigV4Auth(identity, "bedrock-mantle", "eu-west-1").add_auth(again)
    assert {(n.lower(), v) for n, v in again.headers.items()} < set(sent.headers.items())
    failure = failure_of(ask, server, "anthropic", used := Exchange(), preset="bedrock", key="")
    assert TOKEN not in f"{failure}{used.response}"


@pytest.mark.parametrize(
    ("host", "scope"),
    [
        ("bedrock-mantle.us-east-2.api.aws", "us-east-2/bedrock-mantle"),
        ("vpce-1.bedrock-runtime.us-west-2.vpce.amazonaws.com", "us-west-2/bedrock"),
    ],
)
def test_bedrocks_address_names_the_region_and_the_service(aws, host, scope):
    signed = sign_in.proof("aws", "POST", f"https://{host}/anthropic/v1/messages", b"{}")
    assert f"/{scope}/aws4_request" in signed.headers["Authorization"]


def test_vertex_serves_gemini_and_claude_with_one_token(server, google, tokens):
    server.play(gemini(), anthropic())
    for model in "gemini-4-argon", "claude-haiku-4-5@20251001":
        assert ask(server, "gemini", preset="vertex", key="", path=PROJECT, model=model) == "Hello"
    assert [request.path.removeprefix(f"{PROJECT}/publishers/") for request in server.requests] == [
        "google/models/gemini-4-argon:streamGenerateContent?alt=sse",
        "anthropic/models/claude-haiku-4-5@20251001:streamRawPredict",
    ]
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {TOKEN}"}
    assert "model" not in server.requests[1].body and "anthropic_version" in server.requests[1].body
    assert len(tokens.requests) == 1


def test_a_token_is_renewed_when_it_runs_out(server, google, tokens):
    tokens.play({"access_token": "brief", "expires_in": 1}, {"access_token": TOKEN})
    server.play(gemini())
    for _ in range(2):
        ask(server, "gemini", preset="vertex", key="")
    sent = [request.headers["authorization"] for request in server.requests]
    assert sent == ["Bearer brief", f"Bearer {TOKEN}"]


def test_a_refusal_by_the_token_service_is_told(server, google, tokens):
    tokens.play(Reply({"error": "invalid_grant", "error_description": "No such account"}, 400))
    failure = failure_of(ask, server, "gemini", preset="vertex", key="")
    assert "Could not sign in to Google Cloud" in str(failure) and "No such account" in str(failure)


def test_azure_gets_an_entra_token(server, tokens, monkeypatch):
    monkeypatch.setenv("IDENTITY_ENDPOINT", tokens.url)
    monkeypatch.setenv("IDENTITY_HEADER", "made-up")
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential")
    server.play(openai())
    for _ in range(2):
        assert ask(server, "openai", preset="azure-entra", key="") == "Hello"
    sent, [asked] = server.requests[1], tokens.requests
    assert sent.path == "/openai/v1/chat/completions"
    assert sent.headers["authorization"] == f"Bearer {TOKEN}" and "api-key" not in sent.headers
    resource = parse_qs(asked.path.partition("?")[2])["resource"]
    assert resource == ["https://cognitiveservices.azure.com"]


@pytest.mark.parametrize(
    ("preset", "module", "extra", "words"),
    [
        ("bedrock", "botocore.auth", "bedrock", "no AWS credentials"),
        ("vertex", "google.auth.transport.requests", "vertex", "no Google Cloud credentials"),
        ("azure-entra", "azure.identity", "entra", "Could not sign in to Microsoft Entra"),
    ],
)
def test_what_is_missing_is_named(server, monkeypatch, preset, module, extra, words):
    assert words in str(failure_of(ask, server, "openai", preset=preset, key=""))
    sign_in.forget()
    monkeypatch.setitem(sys.modules, module, None)
    failure = failure_of(ask, server, "openai", preset=preset, key="")
    assert kind(failure) == "permanent" and f"[{extra}] extra" in str(failure)
    assert not server.requests


def test_a_key_is_used_in_place_of_signing_in(server, aws):
    server.play(anthropic())
    ask(server, "anthropic", preset="bedrock")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
