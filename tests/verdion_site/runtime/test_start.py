"""What production needs before it starts."""

import re

import pytest

from tests.support.installation import SECRET
from tests.support.services import free_port
from tests.verdion_site.runtime.stack import ROOT, compose_config, services

DATABASE = {"DATABASE_URL": f"postgresql://verdion:hush@127.0.0.1:{free_port()}/verdion"}
SOUND = DATABASE | {"VERDION_SECRET_KEY": SECRET, "REDIS_URL": f"redis://127.0.0.1:{free_port()}"}


@pytest.mark.parametrize(
    ("command", "env", "status", "cause"),
    [
        ("serve", SOUND | {"VERDION_SECRET_KEY": ""}, 2, "VERDION_SECRET_KEY is not set"),
        ("worker", SOUND | {"VERDION_SECRET_KEY": "changeme"}, 2, "under 32 characters"),
        ("serve", SOUND | {"DATABASE_URL": ""}, 2, "REDIS_URL needs DATABASE_URL"),
        ("serve", SOUND | {"DATABASE_URL": "postgres://a:hush/@b/c"}, 2, "Percent-encode"),
        ("beat", SOUND | {"VERDION_MAIL_URL": "smtp://127.0.0.1"}, 2, "VERDION_URL is not set"),
        ("worker", SOUND, 1, "Connection refused"),
        ("worker", {}, 2, "needs REDIS_URL"),
    ],
)
def test_it_refuses_to_start_and_names_the_cause(verdion, command, env, status, cause):
    verdion.env |= env
    said = verdion.run(command, expect=status).stderr
    assert cause in said and "hush" not in said


@pytest.mark.parametrize("lacking", ["VERDION_SECRET_KEY", "POSTGRES_PASSWORD"])
@pytest.mark.process
def test_compose_refuses_a_missing_secret(lacking):
    checked = compose_config(**{"VERDION_SECRET_KEY": "x", "POSTGRES_PASSWORD": "x", lacking: ""})
    assert checked.returncode and f"{lacking} is missing a value" in checked.stderr


@pytest.mark.process
def test_compose_opens_ports_to_this_machine_alone_and_waits_for_migrations():
    ports = [port for service in services().values() for port in service.get("ports", [])]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"] * 2
    for name in "web", "worker", "beat":
        waits = services()[name]["depends_on"]["migrate"]["condition"]
        assert waits == "service_completed_successfully"
    assert re.search("^USER verdion$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
