"""A provider that is down, slow or wrong gives a clear page, and lets nobody in."""

import time
from base64 import b64decode
from urllib.parse import parse_qs, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from rings.models import User
from tests.support.server import Reply
from verdion_site.runtime.sign_in_settings import SingleSignOn
from verdion_site.single_sign_on import client as exchange

KEY, OTHER_KEY = (ECKey.generate_key("P-256", {"kid": "k"}) for _ in range(2))
ADDRESS = {"email": "ada@example.com", "email_verified": True}


@pytest.fixture
def provider(db, server, settings):
    """Its pages can be changed one by one."""
    User.objects.create_user("ada@example.com")
    settings.SSO = SingleSignOn(server.url, "verdion", "top-secret-42")
    ends = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
    server.metadata = {name: f"{server.url}/{name}" for name in ends}
    server.metadata |= {"issuer": server.url, "id_token_signing_alg_values_supported": ["ES256"]}
    server.pages = {
        "/.well-known/openid-configuration": server.metadata,
        "/jwks_uri": {"keys": [KEY.as_dict(private=False)]},
    }
    server.play(lambda handler: server.pages[handler.path])
    return server


def come_back(client, provider, key=KEY, reply=None, **claims):
    asked = parse_qs(urlsplit(client.get("/sso/").url).query)
    now = int(time.time())
    usual = {"iss": provider.url, "sub": "1", "aud": "verdion", "iat": now, "exp": now + 60}
    stated = usual | {"nonce": asked["nonce"][0]} | claims
    signed = jwt.encode({"alg": "ES256", "kid": "k"}, stated, key)
    token = {"access_token": "a", "token_type": "Bearer", "id_token": signed}
    provider.pages["/token_endpoint"] = reply or token
    return client.get("/sso/callback/", {"code": "c", "state": asked["state"][0]})


def down(answer):
    assert answer.status_code == 502 and "_auth_user_id" not in answer.client.session
    assert "top-secret-42" not in answer.text
    return answer.text


def test_only_a_token_from_this_provider_for_this_sign_in_is_taken(client, provider):
    for wrong, cause in [
        ({"key": OTHER_KEY}, "bad_signature"),
        ({"iss": "https://elsewhere.invalid"}, "iss"),
        ({"aud": "another app"}, "aud"),
        ({"nonce": "of another sign-in"}, "nonce"),
        ({"exp": 1000}, "expired"),
        ({"reply": {"access_token": "a", "token_type": "Bearer"}}, "no ID token"),
        (
            {
                "reply": Reply(
                    {"error": "invalid_client", "error_description": "top-secret-42"}, 401
                )
            },
            "invalid_client",
        ),
        ({"reply": Reply("Oops", 500)}, "status 500"),
    ]:
        assert cause in down(come_back(client, provider, **ADDRESS, **wrong))
    assert come_back(client, provider, **ADDRESS).url == "/"


def test_a_thin_token_is_filled_in_but_only_with_the_same_persons_address(client, provider):
    provider.pages["/userinfo_endpoint"] = ADDRESS | {"sub": "2"}
    assert "does not match" in down(come_back(client, provider))
    provider.pages["/userinfo_endpoint"] = ADDRESS | {"sub": "1"}
    assert come_back(client, provider).url == "/"


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_the_secret_goes_as_the_provider_asks(client, provider, method):
    provider.metadata["token_endpoint_auth_methods_supported"] = [method]
    assert come_back(client, provider, **ADDRESS).url == "/"
    (sent,) = (each for each in provider.requests if each.path == "/token_endpoint")
    in_header = b64decode(sent.headers.get("authorization", "").removeprefix("Basic "))
    found = {"client_secret_basic": in_header.decode(), "client_secret_post": sent.body}
    assert [way for way, text in found.items() if "top-secret-42" in text] == [method]
    assert "code_verifier=" in sent.body


def test_a_wrong_address_or_an_outage_is_named(client, provider):
    for reply, cause in [
        (Reply("Nothing here", 404), "status 404"),
        ("<html>Welcome</html>", "not that of an OpenID Connect provider"),
        ([], "not that of an OpenID Connect provider"),
        (Reply("", 302, {"location": f"{provider.url}/moved"}), "not that of an OpenID"),
        ({"issuer": provider.url}, "not that of an OpenID Connect provider"),
        (provider.metadata | {"issuer": "https://elsewhere.invalid"}, "does not match"),
        (lambda handler: None, "connection to 127.0.0.1"),
    ]:
        provider.play(reply)
        assert cause in down(client.get("/sso/"))
    assert "/moved" not in {each.path for each in provider.requests}


def test_a_provider_that_drips_its_answer_is_given_up_on(client, provider, monkeypatch):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not provider.closing.wait(0.02):
            handler.wfile.write(b" ")

    monkeypatch.setattr(exchange, "TIMEOUT", 0.2)
    provider.play(drip)
    assert "did not finish its reply" in down(client.get("/sso/"))
