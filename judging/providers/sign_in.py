"""Prove this server's identity to a cloud, through the cloud's own credential library.

The libraries are optional and slow to import, so each is imported when it is first needed. They
find the credentials and renew them.
"""

from __future__ import annotations

import re
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from judging.failures import Failure

_BEDROCK_HOST = re.compile(r"(?:^|\.)bedrock-(mantle|runtime)(?:-fips)?\.([a-z0-9-]+)\.")


@dataclass(frozen=True)
class Proof:
    headers: dict[str, str]
    secrets: list[str]


def proof(cloud: str, method: str, url: str, body: bytes | None) -> Proof:
    name, extra, lock = _CLOUDS[cloud]
    try:
        with lock:  # Or every call in flight would fetch a token of its own.
            if cloud == "aws":
                return _aws(method, url, body)
            return _google() if cloud == "google" else _entra()
    except ImportError:
        message = f"Signing in to {name} needs a library. Install Verdion with its [{extra}] extra."
        raise Failure(message, permanent=True) from None
    except Failure:
        raise
    except Exception as error:
        # The libraries share no base class, and a token service that is away may come back.
        raise Failure(f"Could not sign in to {name}: {error}") from None


def forget() -> None:
    """Look for credentials afresh at the next call."""
    for found in (_aws_session, _google_credentials, _entra_tokens):
        found.cache_clear()


_CLOUDS = {
    "aws": ("AWS", "bedrock", threading.Lock()),
    "google": ("Google Cloud", "vertex", threading.Lock()),
    "entra": ("Microsoft Entra", "entra", threading.Lock()),
}


def _aws(method: str, url: str, body: bytes | None) -> Proof:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest

    session = _aws_session()
    if not (found := session.get_credentials()):
        raise Failure(
            "This server has no AWS credentials. Set them up as for the AWS command line, or give "
            "the provider a Bedrock API key.",
            permanent=True,
        )
    host = _BEDROCK_HOST.search(urlsplit(url).netloc)
    if not (region := host[2] if host else session.get_config_variable("region")):
        message = "The provider's address names no AWS region. Set AWS_DEFAULT_REGION."
        raise Failure(message, permanent=True)
    service = "bedrock" if host and host[1] == "runtime" else "bedrock-mantle"
    credentials, request = found.get_frozen_credentials(), AWSRequest(method, url, data=body)
    SigV4Auth(credentials, service, region).add_auth(request)
    return Proof(dict(request.headers), [credentials.token or ""])


@cache
def _aws_session() -> Any:
    from botocore.session import Session

    return Session()


def _google() -> Proof:
    from google.auth.transport.requests import Request

    credentials = _google_credentials()
    if not credentials.valid:
        credentials.refresh(Request())
    headers: dict[str, str] = {}
    credentials.apply(headers)
    return Proof(headers, [credentials.token])


@cache
def _google_credentials() -> Any:
    import google.auth
    from google.auth.exceptions import DefaultCredentialsError

    try:
        return google.auth.default(["https://www.googleapis.com/auth/cloud-platform"])[0]
    except DefaultCredentialsError as error:
        message = f"This server has no Google Cloud credentials: {error}"
        raise Failure(message, permanent=True) from None


def _entra() -> Proof:
    token = _entra_tokens()()
    return Proof({"authorization": f"Bearer {token}"}, [token])


@cache
def _entra_tokens() -> Any:
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    scope = "https://cognitiveservices.azure.com/.default"
    return get_bearer_token_provider(DefaultAzureCredential(), scope)
