"""Passwords, certificates and proxies, against real servers on loopback."""

import os
import runpy
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote
from urllib.request import proxy_bypass_environment

import environ
import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from asgiref.sync import async_to_sync
from celery import Celery
from channels_redis.utils import create_pool, decode_hosts
from django.core.exceptions import ImproperlyConfigured
from limits.storage import RedisStorage
from redis.asyncio import Redis as AsyncRedis

from judging import transport
from judging.failures import Failure
from judging.outbox import mail
from tests.support.mailbox import Mailbox
from tests.support.server import FakeServer
from tests.support.services import Redis, free_port
from verdion_site import settings as product_settings
from verdion_site.runtime import production_settings

NAME, PASSWORD = "ada@example.com", "p/a?s#s@w:o%r d+"
SIGN_IN = f"{quote(NAME, safe='')}:{quote(PASSWORD, safe='')}"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def trust(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(path := tmp_path / "authority.pem")
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(path))


def serving_as(authority, host):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


def database(url):
    env = environ.Env()
    env.ENVIRON = {"DATABASE_URL": url}
    return production_settings.database(env)


READERS = {
    "smtp+tls": production_settings.mail,
    "rediss": production_settings.redis,
    "postgresql": database,
}


@pytest.mark.parametrize("scheme", READERS)
@pytest.mark.parametrize(
    "rest",
    [
        "hush/x@host/0",
        "hush?x@host/0",
        "hush#/x@host/0",
        "4711/hush@host/0",
        "4711?hush@host/0",
        "4711/0?hush=x@host/0",
        "4711#/hush@host/0",
        "x@hush/x@host/0",
        "[hush]/@host/0",
        "hush\u2100/@host/0",
        "hush/0",
    ],
)
def test_a_password_that_breaks_its_address_is_refused_and_not_quoted(scheme, rest):
    with pytest.raises(ImproperlyConfigured, match="Percent-encode") as refusal:
        READERS[scheme](f"{scheme}://name:{rest}")
    assert "hush" not in str(refusal.value) and "4711" not in str(refusal.value)


def test_a_bare_hash_sign_is_refused_except_where_it_is_read_rightly():
    assert database("postgresql://name:4711#hush@host/db")["PASSWORD"] == "4711#hush"
    for scheme in "smtp+tls", "rediss":
        with pytest.raises(ImproperlyConfigured, match="Percent-encode"):
            READERS[scheme](f"{scheme}://name:4711#hush@host/0")


def test_an_at_sign_is_at_home_in_a_name_and_in_an_option():
    assert production_settings.mail("smtp://a@b.org:x@host")["EMAIL_HOST_USER"] == "a@b.org"
    assert database("postgresql://host:5432/db?user=a@b")["OPTIONS"]["user"] == "a@b"
    assert database("postgresql://n:x@host/db?application_name=a@b")["HOST"] == "host"


@pytest.mark.parametrize(
    ("url", "port"),
    [("smtp://h", 25), ("smtp+tls://h", 587), ("smtp+ssl://h", 465), ("smtp+tls://h:25", 25)],
)
def test_each_kind_of_mail_has_its_usual_port(url, port):
    assert production_settings.mail(url)["EMAIL_PORT"] == port


@pytest.fixture
def post(authority, settings):
    """Sends one mail to a server that insists on a password, and gives what arrived."""

    def check(server, session, envelope, mechanism, given):
        right = (given.login, given.password) == (NAME.encode(), PASSWORD.encode())
        return AuthResult(success=right, handled=False)

    def send(scheme, sign_in=SIGN_IN, host="127.0.0.1", **options):
        context = serving_as(authority, host)
        if scheme == "smtp+tls":
            options |= {"tls_context": context, "require_starttls": True}
        else:  # The server knows only of TLS that it started itself.
            options |= {"ssl_context": context, "auth_require_tls": False}
        with closing(Mailbox(authenticator=check, auth_required=True, **options)) as box:
            url = f"{scheme}://{sign_in}@127.0.0.1:{box.port}"
            for name, value in (production_settings.mail(url) | {"MAIL_SERVER": True}).items():
                setattr(settings, name, value)
            mail.send("bob@example.com", {"subject": "Hello"}, "/")
            return [each.subject for each in box.received]

    return send


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
class TestMail:
    @pytest.mark.parametrize("unoffered", ["PLAIN", "LOGIN"])
    def test_it_signs_in_over_tls(self, post, trust, scheme, unoffered):
        trust()
        assert post(scheme, auth_exclude_mechanism=[unoffered]) == ["Hello"]

    def test_an_unknown_authority_and_another_hosts_name_are_refused(self, post, trust, scheme):
        with pytest.raises(Failure, match="certificate verify failed: unable to get local issuer"):
            post(scheme)
        trust()
        with pytest.raises(Failure, match=r"certificate verify failed: .*mismatch"):
            post(scheme, host="mail.example.com")

    @pytest.mark.parametrize(("password", "cause"), [("hush", "535"), ("hush%C3%A9", "only ASCII")])
    def test_a_wrong_password_is_final_and_not_quoted(self, post, trust, scheme, password, cause):
        trust()
        with pytest.raises(Failure, match=cause) as failure:
            post(scheme, f"ada:{password}")
        assert failure.value.permanent and "hush" not in str(failure.value)
        assert "xe9" not in str(failure.value)


@pytest.fixture(scope="module")
def secure_redis(authority, tmp_path_factory):
    """The port on which it speaks TLS, with a certificate for 127.0.0.1 alone."""
    path, port = tmp_path_factory.mktemp("redis") / "server.pem", free_port()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(path)
    files = ["--tls-cert-file", path, "--tls-key-file", path]
    with closing(Redis("--tls-port", str(port), *files, "--tls-auth-clients", "no")):
        yield port


def by_celery(url):
    app = Celery(set_as_current=False)
    app.config_from_object(production_settings.redis(url), namespace="CELERY")
    with app.connection_for_write() as broker:
        return broker.default_channel.client.ping()


@async_to_sync
async def by_channels(url):
    hosts = production_settings.redis(url)["CHANNEL_LAYERS"]["default"]["CONFIG"]["hosts"]
    async with AsyncRedis.from_pool(create_pool(decode_hosts(hosts)[0])) as client:
        return await client.ping()


def by_rates(url):
    return RedisStorage(url).get_connection().ping()


@pytest.mark.parametrize("ping", [by_celery, by_channels, by_rates])
def test_every_client_of_redis_checks_its_certificate(secure_redis, trust, tmp_path, ping):
    url = f"rediss://127.0.0.1:{secure_redis}/0"
    for unrelated_option in "", "?ssl_check_hostname=true":
        with pytest.raises(Exception, match="certificate verify failed"):
            ping(url + unrelated_option)
    assert ping(f"{url}?ssl_ca_certs={tmp_path / 'authority.pem'}")
    trust()
    assert ping(url)
    with pytest.raises(Exception, match="mismatch"):
        ping(url.replace("127.0.0.1", "localhost"))


def test_a_misspelt_demand_for_a_certificate_is_refused():
    with pytest.raises(ImproperlyConfigured, match="ssl_cert_reqs is required"):
        production_settings.redis("rediss://host?ssl_cert_reqs=Required")


def fetch(url):
    """As a new process would, which reads its environment once."""
    transport.certificates.cache_clear()
    try:
        with ThreadPoolExecutor(1) as fresh:
            return fresh.submit(transport.send, "GET", url, timeout=30).result().text
    finally:
        transport.certificates.cache_clear()


def test_a_provider_with_a_private_certificate_is_reached_once_it_is_trusted(authority, trust):
    server = FakeServer()
    server.socket = serving_as(authority, "127.0.0.1").wrap_socket(server.socket, server_side=True)
    with server:
        server.play("Here.")
        with pytest.raises(Failure, match="certificate verify failed"):
            fetch(url := server.url.replace("http", "https"))
        trust()
        assert fetch(url) == "Here."


def test_calls_go_through_the_proxy_unless_their_host_is_excepted(server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with FakeServer() as proxy:
        server.play("Directly.")
        proxy.play("By proxy.")
        monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("//", "//ada:hush@"))
        assert fetch(server.url) == "By proxy."
        assert proxy.requests[0].headers["proxy-authorization"] == "Basic YWRhOmh1c2g="
        monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1,host.docker.internal")
        assert fetch(server.url) == "Directly."


@pytest.mark.parametrize("exempt", [{}, {"no_proxy": "wiki.test"}, {"NO_PROXY": "*"}])
def test_a_neuron_on_this_machine_is_never_called_through_the_proxy(server, monkeypatch, exempt):
    for name in {"no_proxy", "NO_PROXY", *(n for n in os.environ if n.lower().endswith("_proxy"))}:
        monkeypatch.setenv(name, "")  # so that it is put back afterwards
        monkeypatch.delenv(name)
    with FakeServer() as proxy:
        server.play("Directly.")
        proxy.play("By proxy.")
        for name, value in {"HTTP_PROXY": proxy.url, **exempt}.items():
            monkeypatch.setenv(name, value)
        runpy.run_path(product_settings.__file__)
        assert fetch(server.url) == "Directly."
        assert bool(proxy_bypass_environment("wiki.test")) == bool(exempt)
