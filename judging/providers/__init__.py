"""Ask a model for one reply, in any of five wire formats.

Nothing here waits and retries. A call returns text, or raises a `Failure` that says whether a retry
can help.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from judging.failures import Failure, Unreadable
from judging.providers import model_lists
from judging.providers.calls import Exchange, Message, Part, Picture, PrefixEnd, Prompt
from judging.providers.errors import CapReached, PicturesRefused, Rejected
from judging.providers.formats import anthropic, gemini, ollama, openai, responses
from judging.providers.learning import Learner
from judging.providers.line import Line
from judging.providers.terms import Terms
from judging.transport import shorten
from rings.config.endpoints import Endpoint
from rings.config.profiles import Facts
from rings.models import Provider
from rings.text import storable

__all__ = [
    "Endpoint",
    "Exchange",
    "Learner",
    "Message",
    "Part",
    "Picture",
    "PicturesRefused",
    "PrefixEnd",
    "Prompt",
    "complete",
    "describe_models",
    "list_models",
]

_FORMATS: dict[str, Callable[[Line, Prompt, Terms], str]] = {
    "openai": openai.complete,
    "responses": responses.complete,
    "anthropic": anthropic.complete,
    "gemini": gemini.complete,
    "ollama": ollama.complete,
}


def complete(
    endpoint: Endpoint, prompt: Prompt, exchange: Exchange, learner: Learner | None = None
) -> str:
    """Return the reply's text. The call is recorded in `exchange`, and added to its counts.

    With no `learner`, the model's profile is a first guess, and nothing is remembered.
    """
    _check_api(endpoint)
    if not learner:
        unsaved = Provider(api=endpoint.api, base_url=endpoint.base_url, preset=endpoint.preset)
        learner = Learner(unsaved, prompt.model)
    with learner.taking_turns(prompt), _line_to(endpoint, prompt.timeout, exchange) as line:
        text = line.hide_in_answer(_reply(line, prompt, learner))
    if not text.strip():
        raise Unreadable("The model's reply has no text, apart from any reasoning.")
    return text


def list_models(endpoint: Endpoint, timeout: float = 15.0) -> list[str]:
    """The names of the models that can chat, in the provider's order."""
    return list(describe_models(endpoint, timeout))


def describe_models(endpoint: Endpoint, timeout: float = 15.0) -> dict[str, Facts]:
    """The same models, each with whatever the provider says that belongs in its profile."""
    _check_api(endpoint)
    with _line_to(endpoint, timeout, Exchange()) as line:
        return {storable(name): facts for name, facts in model_lists.models(line) if name}


def _reply(line: Line, prompt: Prompt, learner: Learner) -> str:
    was_empty = False
    while True:
        terms = learner.make_terms(prompt)
        try:
            text = _FORMATS[terms.profile.api](line, prompt, terms)
        except CapReached:
            learner.note_accepted(terms)
            raise terms.cut_off() from None
        except Rejected as refusal:
            learner.note_refused(refusal, terms, prompt)
            continue
        if text.strip() or terms.schema is None:
            if was_empty and text.strip():
                learner.blame_schema()
            learner.note_accepted(terms)
            return text
        # Forced into JSON, some servers write nothing, or file the whole reply under reasoning.
        was_empty = True
        learner.drop_schema()


def _check_api(endpoint: Endpoint) -> None:
    if endpoint.api not in _FORMATS:
        known = ", ".join(_FORMATS)
        raise Failure(f"Unknown API {endpoint.api!r}. Choose from {known}.", permanent=True)


@contextmanager
def _line_to(endpoint: Endpoint, timeout: float, exchange: Exchange) -> Iterator[Line]:
    """Makes whatever failure is raised on the line safe to store and show."""
    line = Line(endpoint, timeout, exchange)
    try:
        yield line
    except Failure as failure:
        failure.args = (shorten(line.hide(str(failure))),)
        raise
