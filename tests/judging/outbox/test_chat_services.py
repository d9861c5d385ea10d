"""What Apprise really sends to each service. A stand-in takes the place of the network."""

import json
import re
from urllib.parse import unquote_plus

import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.failures import Failure
from judging.outbox import chat_services
from rings.errors import BadInput
from tournaments.notices.notice_text import Item
from tournaments.text.chat_text import inert

FLOW = "workflows/abc/triggers/manual/paths/invoke?api-version=1&sp=%2Frun&sv=1.0&sig=hush"
RUN = "https://verdion.example.com/runs/ab/"
IN_ANGLES, IN_BRACKETS = f"<{RUN}|Open the run>", f"[Open the run]({RUN})"
# Each address, where its notices go, and how the link to the run is written there.
HOSTED = [
    (
        "https://hooks.slack.com/services/T1/B2/hush",
        "hooks.slack.com/services/T1/B2/hush",
        IN_ANGLES,
    ),
    ("https://hooks.slack.com/triggers/T1/2/hush", "hooks.slack.com/triggers/T1/2/hush", RUN),
    ("slack://xoxb-12-34-hush/#general", "slack.com/api/chat.postMessage", IN_ANGLES),
    (
        f"https://a.b.logic.azure.com:443/{FLOW}",
        "a.b.logic.azure.com:443/workflows/abc/",
        IN_BRACKETS,
    ),
    (
        f"https://a.environment.api.powerplatform.com/powerautomate/automations/direct/{FLOW}",
        "a.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/abc/",
        IN_BRACKETS,
    ),
    ("https://discord.com/api/webhooks/12/hush", "discord.com/api/webhooks/12/hush", IN_BRACKETS),
    (
        "https://chat.googleapis.com/v1/spaces/A/messages?key=k&token=hush%3D",
        "chat.googleapis.com/v1/spaces/A/messages?token=hush%3D&key=k",
        IN_ANGLES,
    ),
    ("tgram://123456:hush/-100123", "api.telegram.org/bot123456:hush/sendMessage", IN_BRACKETS),
]
ANYWHERE = [
    (f"https://chat.invalid/hooks/{'h' * 26}", f"chat.invalid/hooks/{'h' * 26}", IN_BRACKETS),
    ("rockets://ab/hush@chat.invalid", "chat.invalid/hooks/ab/hush", IN_BRACKETS),
    ("ntfys://push.invalid/hush", "push.invalid", RUN),
    ("gotifys://push.invalid/hush", "push.invalid/message", RUN),
    ("apprises://gateway.invalid/hush", "gateway.invalid/notify", IN_BRACKETS),
    ("workflows://a.logic.azure.com.invalid/abc/hush", "a.logic.azure.com.invalid/", IN_BRACKETS),
    ("workflows://a.logic.azure.com:8443/abc/hush", "a.logic.azure.com:8443/", IN_BRACKETS),
]
MARKUP = (
    "@everyone @channel <!here> <@U1> <@&1> <users/all> <at>ada</at> ~town-square #general "
    "[a](https://site.invalid) <https://site.invalid|a> ![a](//site.invalid/a) site.invalid "
    "192.0.2.1 mailto:a@site.invalid <a href='x'>a</a> &lt;!here&gt; &#64;all :smile: /start "
    "**a** _a_ ||a|| `a` \\@all {{DATE(x)}}\n\n# Heading\n> quote\u202e"
)
ACTIVE = re.compile(
    r"[@<>\[\]{}|*~`\n\u202e]|:/|\w:\w*[a-z]|\.[a-z]|\d\.\d+\.\d|#\w|&(?!amp;)#?\w+;|\s[_/]\w"
)


@pytest.fixture
def wire(monkeypatch, settings):
    settings.PUBLIC_URL = "https://verdion.example.com"

    def send(adapter, request, **_):
        sent.append(request)
        reply = requests.Response()
        reply.status_code, reply.request = 200, request
        reply._content = b"ok" if "hooks" in request.url else b'{"ok": true}'
        return reply

    sent = []
    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    return sent


def texts_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in texts_in(part)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize(("address", "place", "link"), HOSTED + ANYWHERE)
def test_each_service_gets_our_link_and_everyone_elses_text_as_text(wire, address, place, link):
    item = Item("Consensus", "Open the run", "/runs/ab/", [f"Answer: BEGIN {MARKUP} END"])
    chat_services.send(address, [item])
    (sent,) = wire
    assert sent.url.startswith(f"https://{place}")
    body = sent.body.decode() if isinstance(sent.body, bytes) else sent.body
    texts = texts_in(json.loads(body)) if body.startswith("{") else [unquote_plus(body)]
    (text,) = (each for each in texts if "BEGIN" in each)
    theirs = re.search("BEGIN(.*)END", text, re.DOTALL)[1]
    assert link in text and "everyone" in theirs and not ACTIVE.findall(theirs)
    assert "mention" not in body


def test_only_a_site_admin_names_a_server():
    for address, *_ in HOSTED:
        assert chat_services.check_address(address, by_site_admin=False)
    for address, *_ in ANYWHERE:
        assert chat_services.check_address(address, by_site_admin=True)
        with pytest.raises(BadInput, match="takes a site admin"):
            chat_services.check_address(address, by_site_admin=False)


def test_nobody_names_a_file_this_machine_or_a_way_round_the_checks(wire, tmp_path):
    slack, file = HOSTED[0][0], tmp_path / "hush.json"
    file.write_text('{"blocks": []}')
    options = [f"template={file}", f"%74emplate={file}", f"to=a;TEMPLATE={file}", "verify=no"]
    options += ["redirect=yes", "format=html", "rto=999", ":token=hush", "+header=hush"]
    for address, cause in [
        *((f"{slack}?{option}", "may have only") for option in options),
        *((f"{local}://hush", "does not know") for local in ("syslog", "dbus", "file", "json")),
        ("https://hooks.slack.com.invalid/services/T1/B2/hush", "does not know"),
        ("https://a.webhook.office.com/webhookb2/hush", "Workflows"),
        ("https://hooks.slack.com/services/hush", "not a whole Slack"),
        ("discord://hush", "not a whole Discord"),
        ("tgram://123456:hush", "Name the chat"),
        (f"{slack} discord://1/hush", "no spaces"),
    ]:
        with pytest.raises(BadInput, match=cause) as refusal:
            chat_services.check_address(address, by_site_admin=True)
        assert "hush" not in str(refusal.value)
    with pytest.raises(Failure, match="may have only"):
        chat_services.send(f"{slack}?template={file}", [Item("A", "B", "/")])
    assert not wire


def test_ordinary_text_is_left_alone():
    for text in (
        "It costs $3.50 (R&D), i․e. 7% more... Why? At 14:30, see a_b/c.",
        "می‌خواهم 答え。次",
    ):
        assert inert(text) == text


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text("a1.:/@<>[]&#;_ \n\u200b\u202e", max_size=12))
def test_no_mix_of_marks_stays_active(text):
    assert not re.search(r"[@<>\[\]\n\u202e]|[.:]a|:/|#\w|&\w+;", inert(text))
