class BadInput(Exception):
    """What was asked cannot be done. The message names the cause, and nothing was changed."""
