"""A model's context window, and the Python that new Rings offer."""

import pytest

from rings.config import profiles, ring_file
from rings.config.lineup import Member
from rings.models import Neuron, Provider, Ring, Team


def member(model, context_tokens=None, listed=None, **given):
    provider = Provider(**given)
    provider.clean()
    with profiles.changing(provider, model) as record:
        record.listed = {"window": listed} if listed else {}
    return Member.of(Neuron(provider=provider, model=model, context_tokens=context_tokens))


@pytest.mark.parametrize(
    ("model", "given", "window"),
    [
        ("gpt-4", {"preset": "openai"}, 8192),
        ("anthropic/claude-sonnet-4-5", {"api": "openai", "base_url": "https://gw.test"}, 200_000),
        ("unheard-of", {"preset": "openai"}, 128_000),
        ("gpt-4", {"preset": "openai", "listed": 32_000}, 32_000),
        ("m", {"preset": "vllm", "listed": 32_000, "context_tokens": 4096}, 4096),
        ("m", {"preset": "ollama", "listed": 32_000}, 16_384),
        ("m", {"api": "openai", "base_url": "http://localhost:11434/v1"}, 16_384),
    ],
)
def test_files_may_fill_half_of_the_best_known_window(db, model, given, window):
    found = member(model, **given)
    assert (found.context_tokens, found.file_room) == (window, 2 * window)


def test_applying_a_file_again_leaves_python_as_it_was_for_old_rings_and_new(db):
    def apply(**keys):
        neurons = {name: {"kind": "http", "url": "http://127.0.0.1:9/"} for name in "abc"}
        rings = {"r": {"seats": list(neurons), **keys}}
        ring_file.apply(Team.default(), {"neurons": neurons, "rings": rings})
        return Ring.objects.values_list("python", "judges_python").get(name="r")

    assert apply() == apply() == (True, True)
    assert apply(python=False) == (False, True)
    Ring.objects.update(python_by_default=False)  # as the upgrade leaves a stored Ring
    assert apply(python=True) == (True, False)
    assert apply() == (False, False)
