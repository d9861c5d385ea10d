"""OpenAI's own client against `verdion serve`, with nothing but an address and a token."""

from concurrent.futures import ThreadPoolExecutor

import openai
import psutil
import pytest

from tests.support.panel import BEST
from tests.support.waiting import wait_until

QUESTION = {"model": "panel", "messages": [{"role": "user", "content": "Which plan?"}]}
WAITERS = 20


def test_the_official_client_lists_asks_streams_and_retries(verdion, panel):
    verdion.apply(panel.ring_file())
    verdion.run("shell", "-c", "User.objects.create_superuser('ada@example.com')")
    token, serving = verdion.run("token", "ada@example.com").stdout.strip(), verdion.serve()
    client = openai.OpenAI(base_url=f"{serving.url}/api/v1", api_key=token)
    create = client.chat.completions.create

    assert [model.id for model in client.models.list()][::3] == ["panel", "starter"]
    assert client.models.retrieve("panel").owned_by == "verdion"
    with pytest.raises(openai.NotFoundError, match="There are: panel, starter"):
        create(**QUESTION | {"model": "gpt"})
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="vrd_wrong").models.list()

    with client.chat.completions.stream(**QUESTION, stream_options={"include_usage": True}) as sent:
        streamed = sent.get_final_completion()
    assert (streamed.choices[0].message.content, streamed.usage.total_tokens) == (BEST, 5)

    with client.responses.stream(model="panel", input="Which plan?") as events:
        assert events.get_final_response().output_text == BEST

    # The client times out, and tries again by itself, while the neurons are held up.
    drafting = panel.hold("submit")
    impatient = client.with_options(timeout=0.5, max_retries=20).chat.completions
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(impatient.create, **QUESTION)
        wait_until(lambda: verdion.query("SELECT 1 FROM tournaments_chatticket WHERE turn > 1"))

        keyed = {"stream": True, "extra_headers": {"Idempotency-Key": "one"}}
        streams = [create(**QUESTION, **keyed)]
        server = psutil.Process(serving.process.pid)
        before = server.num_threads()
        streams += [create(**QUESTION, **keyed) for _ in range(WAITERS)]
        wait_until(lambda: server.num_threads() < before + WAITERS / 2)
        drafting.set()
    whole = answer.result()
    assert (whole.choices[0].message.content, whole.verdion["repeated"]) == (BEST, True)
    assert whole.id != streamed.id and whole.verdion["url"].startswith(f"{serving.url}/runs/")
    assert {"".join(c.choices[0].delta.content or "" for c in each) for each in streams} == {BEST}
    assert verdion.query("SELECT count(*) FROM tournaments_run") == [(4,)]
    assert "Traceback" not in verdion.log()
