"""Ask a model for one reply, in any of five wire formats.

Nothing here waits and retries. A call returns text, or raises a `Failure` that says whether a retry
can help.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from judging.failures import Failure, Unreadable
from judging.providers import model_lists
from judging.providers.calls import Exchange, Message, Part, Picture, PrefixEnd, Prompt
from judging.providers.endpoints import Endpoint
from judging.providers.errors import CapReached, PicturesRefused, Rejected
from judging.providers.formats import anthropic, gemini, ollama, openai, responses
from judging.providers.line import Line
from judging.providers.terms import Terms, first_terms, next_terms
from judging.transport import shorten
from rings.text import storable

__all__ = [
    "Endpoint",
    "Exchange",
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


def complete(endpoint: Endpoint, prompt: Prompt, exchange: Exchange) -> str:
    """Return the reply's text. The call is recorded in `exchange`, and added to its counts."""
    with _line_to(endpoint, prompt.timeout, exchange) as line:
        text = line.hide_in_answer(_reply(line, prompt))
    if not text.strip():
        raise Unreadable("The model's reply has no text, apart from any reasoning.")
    return text


def list_models(endpoint: Endpoint, timeout: float = 15.0) -> list[str]:
    """The names of the models that can chat, in the provider's order."""
    return list(describe_models(endpoint, timeout))


def describe_models(endpoint: Endpoint, timeout: float = 15.0) -> dict[str, model_lists.Listed]:
    """The same models, each with whatever the provider says of its sight and its window."""
    with _line_to(endpoint, timeout, Exchange()) as line:
        return {storable(each.name): each for each in model_lists.models(line) if each.name}


def _reply(line: Line, prompt: Prompt) -> str:
    terms = first_terms(line.endpoint, prompt)
    while True:
        try:
            text = _FORMATS[terms.api](line, prompt, terms)
        except CapReached:
            raise terms.cut_off() from None
        except Rejected as refusal:
            terms = next_terms(terms, prompt, refusal)
            continue
        if text.strip() or terms.schema is None:
            return text
        # Forced into JSON, some servers write nothing, or file the whole reply under reasoning.
        terms = replace(terms, schema=None)


@contextmanager
def _line_to(endpoint: Endpoint, timeout: float, exchange: Exchange) -> Iterator[Line]:
    """Makes whatever failure is raised on the line safe to store and show."""
    if endpoint.api not in _FORMATS:
        known = ", ".join(_FORMATS)
        raise Failure(f"Unknown API {endpoint.api!r}. Choose from {known}.", permanent=True)
    line = Line(endpoint, timeout, exchange)
    try:
        yield line
    except Failure as failure:
        failure.args = (shorten(line.hide(str(failure))),)
        raise
