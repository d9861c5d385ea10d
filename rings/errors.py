class BadInput(Exception):
    """What was asked cannot be done. The message names the cause, and nothing was changed."""


class TooMany(BadInput):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class Conflict(BadInput):
    """The request is sound, but does not fit how things stand."""


def check_length(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise BadInput(f"{what} may have up to {most:,} characters, not {len(text):,}.")
