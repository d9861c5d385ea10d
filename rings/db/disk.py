"""SQLite says only "disk I/O error" when there is no room."""

import shutil

from django.conf import settings

_LEAST_FREE = 5_000_000


def fault() -> str | None:
    if settings.POSTGRES or shutil.disk_usage(settings.HOME).free >= _LEAST_FREE:
        return None
    return (
        "The disk that holds Verdion's data is full, so nothing can be stored. "
        "Runs go on once there is room."
    )
