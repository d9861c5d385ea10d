"""What every reader is held to: a limit on size, and a plain refusal of a damaged file."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from rings.errors import BadInput
from tournaments.files.contents import MAX_BYTES

HAS_PASSWORD = "It has a password. Save a copy without one."


def describe_limit(most: int = MAX_BYTES) -> str:
    return f"Unpacked, it is over the limit of {most // 10**6:,} MB."


@contextmanager
def refuse_if_damaged(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
            yield
    except BadInput:
        raise
    except BadZipFile:  # Few people know that an Office file is a zip.
        cause = "it is damaged or cut short. Save or download it again."
        raise BadInput(f"This is not a readable {kind} file: {cause}") from None
    except Exception as error:
        raise BadInput(f"This is not a readable {kind} file: {error}") from None
