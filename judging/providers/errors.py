"""Turn a provider's error into a `Failure`.

Gateways pass on their upstream's errors, so the rules go by an error's shape, not by the preset.
"""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

from judging.failures import Failure, TooLong, Unreadable
from judging.providers.loose_json import dig, items, string
from judging.transport import Response, duration, failure_for, scrub, shorten, wait_hint
from rings.text import storable

# These arrive as 429, like a rate limit, but waiting does not lift them.
_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active"
    r"|organization_usage_limit_exceeded|.*spend_limit_(exceeded|reached)"
)
# Gemini and xAI give no code for it. Gemini's plain rate limit speaks of quota and billing too.
_SPENT_IN_WORDS = re.compile(
    r"credits are depleted|used all available credits|spending (cap|limit)|insufficient balance"
    r"|credit balance is too low",
    re.I,
)
_BEYOND_WAITING = re.compile(r"request too large|\b(tokens|requests) per day\b", re.I)
_CAP_REACHED = re.compile(r"model output limit was reached|max completion tokens reached", re.I)
# With these, another request may succeed.
_REJECTING = {400, 404, 413, 415, 416, 422, 500, 501}
# The status that an error inside a 200 would have had.
_STATUS_OF = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "bio_policy": 400,
    "misalignment_policy_violation": 400,
    "invalid_image": 400,
    "image_parse_error": 400,
    "image_too_large": 400,
    "context_length_exceeded": 400,
    "exceed_context_size_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "slow_down": 429,
    "overloaded_error": 529,
}
_ADVICE = {
    401: "Check the provider's API key.",
    402: "Check the account's credit.",
    404: "Check the model's name and the provider's address.",
}


class Rejected(Failure):
    """The server does not take this request. Its `words` may name what to change."""

    def __init__(self, failure: Failure, status: int, words: str) -> None:
        super().__init__(
            str(failure),
            permanent=failure.permanent,
            busy=failure.busy,
            retry_after=failure.retry_after,
        )
        self.status, self.words = status, words


class CapReached(Failure):
    """The reply hit the output cap. `Terms.cut_off` puts that into words."""

    def __init__(self) -> None:
        super().__init__("The reply was cut off.")


class PicturesRefused(Failure):
    """The model does not take these pictures, so the call may work without them."""


def error_in(response: Response, data: Any, *secrets: str) -> Failure | None:
    """The failure that a reply reports, by its status or in its body."""
    error = error_member(data)
    succeeded = response.succeeded
    if succeeded and not error:
        return None
    codes = _codes(error)
    status = _inner_status(error, codes) if succeeded else response.status
    cause = storable(scrub(_cause(error) or _plain(response.text), *secrets))
    opening = "The provider reported an error" if succeeded else f"The provider answered {status}"
    message = f"{opening}: {shorten(cause, 400).rstrip('.') or 'no reason given'}."

    if _CAP_REACHED.search(f"{cause} {string(error, 'failed_generation')}"):
        return CapReached()
    if "json_validate_failed" in codes:
        return Unreadable(message)
    if any(map(_SPENT.fullmatch, codes)) or _SPENT_IN_WORDS.search(cause):
        return Failure(f"{message} Check the account's credit and limits.", permanent=True)
    details = items(error, "details")
    quotas = [each for part in details for each in items(part, "violations")]
    if daily := [quota for quota in quotas if "PerDay" in string(quota, "quotaId")]:
        return Failure(f"{message} {_describe_quota(daily[0])}", permanent=True)
    words = shorten(f"{cause} {string(error, 'param')}", 2000)
    if status in (413, 429) and _BEYOND_WAITING.search(cause):
        advice = "The plan's limit is too small for this, and waiting will not help."
        return Rejected(Failure(f"{message} {advice}", permanent=True), status, words)
    if status == 402 and (wait := wait_hint(response)) is not None:
        # OpenRouter holds back credit for calls in flight, and frees it as they end.
        return Failure(message, busy=True, retry_after=wait)

    advice = _ADVICE.get(401 if "API_KEY_INVALID" in codes else status, "")
    failure = failure_for(replace(response, status=status), f"{message} {advice}")
    if failure.retry_after is None and not failure.permanent:
        delays = (string(part, "retryDelay").removesuffix("s") for part in details)
        failure.retry_after = duration(next(filter(None, delays), ""))
    # OpenRouter wants credit for the whole cap, so a lower one may do.
    may_change = status in _REJECTING or (status == 402 and "can only afford" in cause)
    return Rejected(failure, status, words) if may_change else failure


def out_of_context(advice: str = "Shorten the task or choose another model.") -> Failure:
    """Unlike with `CapReached`, a larger output cap would not help."""
    message = f"The prompt and the reply do not fit in the model's context window. {advice}"
    return TooLong(message)


def declined(reason: str) -> Failure:
    return Failure(f"The provider declined to answer: {reason}", permanent=True)


def unfinished(reason: str) -> Failure:
    if not reason:
        return Failure("The reply broke off before its end, with no reason given.")
    return Failure(f"The model stopped before it finished: {reason}.")


def error_member(data: Any) -> Any:
    if isinstance(data, list):  # Gemini sometimes wraps its error in a list.
        data = dig(data, 0)
    if string(data, "object") == "error" or dig(data, "detail"):
        return data
    if string(data, "type") == "error" and not dig(data, "error"):  # An event of Responses.
        return data
    return dig(data, "error") or dig(data, "choices", 0, "error") or dig(data, "x_groq", "error")


def _describe_quota(quota: Any) -> str:
    name, most = string(quota, "quotaId"), string(quota, "quotaValue")[:9]
    if "FreeTier" not in name:
        return "The daily quota is used up."
    allowed = f"{most} requests" if most.isdigit() and "Requests" in name else "only so much"
    return (
        f"The daily quota is used up: this is a free key, which allows {allowed} a day on this "
        "model. Turn on billing for it, or go on tomorrow."
    )


def _codes(error: Any) -> list[str]:
    reasons = [string(part, "reason") for part in items(error, "details")]
    names = [string(error, "code"), string(error, "type"), string(error, "details", "error_code")]
    return names + reasons


def _inner_status(error: Any, codes: list[str]) -> int:
    code = str(dig(error, "code"))
    if re.fullmatch(r"[45][0-9][0-9]", code):
        return int(code)
    return next((_STATUS_OF[name] for name in codes if name in _STATUS_OF), 502)


def _cause(error: Any) -> str:
    if not error:
        return ""
    message = dig(error, "message") or dig(error, "detail") or error
    text = message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)
    # OpenRouter says only "Provider returned error", and keeps the upstream's words here.
    return f"{text} {string(error, 'metadata', 'raw')}"


def _plain(text: str) -> str:
    """A proxy's error page says all that matters in its title."""
    title = re.search(r"<title>([^<]*)</title>", text[:5000], re.I)
    return title[1] if title else text
