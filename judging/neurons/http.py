"""`http` neurons: one JSON POST for each assignment."""

from __future__ import annotations

from judging import transport
from judging.failures import NotMyJob, TooLong
from judging.neurons.call_state import Answer, Asking
from judging.replies.validation import read_object, validate_reply


def ask(asking: Asking) -> Answer:
    member, request = asking.member, asking.request
    asking.exchange.request = request.model_dump_json()
    body = asking.exchange.request.encode()
    response = transport.send("POST", member.url, body=body, timeout=member.timeout_seconds)
    asking.exchange.response = response.text
    if response.status == 501:
        raise NotMyJob
    if not response.succeeded:
        said = f"The program answered with status {response.status}. {response.text}"
        failure = transport.failure_for(response, said.strip())
        raise TooLong(str(failure)) if response.status == 413 else failure
    return validate_reply(request, read_object(response.text))
