"""A real OpenID Connect provider on loopback, and an authenticator app."""

import hmac
import logging
import re
import time
import warnings
from base64 import b32decode
from contextlib import contextmanager

import httpx

from verdion_site.runtime.sign_in_settings import SingleSignOn


class IdentityProvider:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False)

    def settings(self, kind=SingleSignOn, **more):
        return kind(self.url, "verdion", "a client secret", **more)

    def knows(self, subject, **claims):
        """A claim that is None is left out."""
        claims = {"email": f"{subject}@example.com", "email_verified": True} | claims
        stated = {name: value for name, value in claims.items() if value is not None}
        self.http.put(f"/users/{subject}", json=stated).raise_for_status()

    def way_back(self, browser, subject, start="/sso/"):
        """Where the provider sends this browser once the person has signed in there."""
        answer = self.http.post(browser.get(start).url, data={"sub": subject})
        assert answer.is_redirect, answer.text
        return answer.headers["location"]

    def sign_in(self, browser, subject, start="/sso/", **claims):
        self.knows(subject, **claims)
        return browser.get(self.way_back(browser, subject, start))


@contextmanager
def identity_provider():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with warnings.catch_warnings(record=True):  # It uses a part of Authlib that is going away.
        from oidc_provider_mock import run_server_in_thread
    with run_server_in_thread(require_nonce=True) as server:
        provider = IdentityProvider(server.server_port)
        with provider.http:
            yield provider


def key_on(page):
    return re.search(r'id="key">([A-Z2-7 ]+)<', page)[1]


def app_code(key, steps_on=0):
    """RFC 6238, worked out apart from the product's library."""
    step = int(time.time()) // 30 + steps_on
    mac = hmac.digest(b32decode(key.replace(" ", "")), step.to_bytes(8), "sha1")
    number = int.from_bytes(mac[mac[-1] & 15 :][:4]) & 0x7FFFFFFF
    return f"{number % 10**6:06}"
