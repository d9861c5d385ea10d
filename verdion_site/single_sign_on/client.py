"""The exchange with the identity provider. Authlib checks the state, nonce and signature."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.db import close_old_connections
from django.http import HttpRequest
from joserfc.errors import JoseError
from requests import HTTPError, PreparedRequest, Response
from requests.adapters import BaseAdapter

from judging import transport
from judging.failures import Failure
from rings.errors import BadInput
from rings.identities import VERIFYING_CLAIMS, Claims

# For all that one page asks of the provider.
TIMEOUT = 10


def set_out(request: HttpRequest, back_to: str, destination: str, choose_account: bool) -> str:
    """Returns the provider's page to send the browser to."""
    assert settings.SSO
    # Google knows only the first word, and many others only the second.
    prompt = "select_account" if settings.SSO.vendor else "login"
    with _provider() as provider:
        _metadata(provider)
        asked = provider.create_authorization_url(
            back_to, **({"prompt": prompt} if choose_account else {})
        )
        provider.save_authorize_data(request, redirect_uri=back_to, next=destination, **asked)
    return str(asked["url"])


def come_back(request: HttpRequest) -> tuple[Claims, str]:
    """Returns what the provider says of the person, and where they were going."""
    with _provider() as provider:
        # First, since anyone can write an error of their own into this page's address.
        begun = provider.framework.get_state_data(request.session, request.GET.get("state"))
        if not begun:
            raise BadInput("This sign-in has expired, or was begun in another browser.")
        if request.GET.get("error") == "access_denied":
            said = transport.shorten(request.GET.get("error_description", ""), 300)
            raise BadInput(f"The sign-in was cancelled or refused at the provider. {said}")
        return _claims(provider, request), begun["next"]


def _claims(provider: Any, request: HttpRequest) -> Claims:
    metadata = _metadata(provider)
    methods = metadata.get("token_endpoint_auth_methods_supported")
    if methods and "client_secret_basic" not in methods:
        provider.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    expected = {"iss": {"values": [metadata["issuer"]]}, "aud": {"values": [provider.client_id]}}
    token = provider.authorize_access_token(request, claims_options=expected)
    claims: Claims = token.get("userinfo") or {}
    if not claims:
        raise Failure("It sent no ID token.")
    # Some providers, such as Okta, keep the ID token thin.
    thin = "email" not in claims or not claims.keys() & VERIFYING_CLAIMS
    if not (thin and "userinfo_endpoint" in metadata):
        return claims
    fuller = provider.userinfo(token=token)
    if fuller["sub"] != claims["sub"]:
        raise Failure("The person whom it describes does not match its ID token.")
    return {**fuller, "iss": claims["iss"]}


def _metadata(provider: Any) -> Claims:
    assert settings.SSO
    metadata: Claims = provider.load_server_metadata()
    if metadata["issuer"].rstrip("/") != settings.SSO.issuer:
        stated = transport.shorten(metadata["issuer"], 200)
        raise Failure(f"Its issuer is {stated}, which does not match VERDION_SSO_ISSUER.")
    return metadata


@contextmanager
def _provider() -> Iterator[Any]:
    """Made afresh each time, so that a provider that is down is found out on Verdion's own page."""
    sso, deadline = settings.SSO, time.monotonic() + TIMEOUT
    assert sso
    provider = OAuth().register(
        "sso",
        client_id=sso.client_id,
        client_secret=sso.client_secret,
        server_metadata_url=f"{sso.issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )

    class Session(provider.client_cls):  # type: ignore[name-defined]
        def get_adapter(self, url: str) -> BaseAdapter:
            return _Transport(deadline)

    provider.client_cls = Session
    try:
        yield provider
    except (AuthlibBaseError, JoseError) as error:
        said = transport.scrub(str(error), sso.client_secret)
        raise Failure(transport.shorten(f"The exchange failed with {said}", 400)) from None
    except HTTPError as error:
        assert error.response is not None
        raise Failure(f"It answered with status {error.response.status_code}.") from None
    except (AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        # Authlib takes the shape of each document on trust.
        raise Failure("Its answer is not that of an OpenID Connect provider.") from error


class _Transport(BaseAdapter):
    """Verdion's own, for its deadline, size limit and certificates. It follows no redirect."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline

    def send(self, request: PreparedRequest, *_: Any, **__: Any) -> Response:
        close_old_connections()  # A provider that hangs must not use up the database's pool.
        reply = transport.send(
            str(request.method),
            str(request.url),
            headers={name: str(value) for name, value in request.headers.items()},
            body=request.body.encode() if isinstance(request.body, str) else request.body,
            timeout=max(0.1, round(self.deadline - time.monotonic(), 1)),
        )
        response = Response()
        response.status_code, response._content = reply.status, reply.text.encode()
        response.headers["content-type"] = reply.headers.get("content-type", "")
        response.request, response.encoding = request, "utf-8"
        return response
