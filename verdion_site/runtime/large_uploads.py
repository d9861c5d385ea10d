"""A large upload is kept in a file with no name, so that a kill leaves nothing of it behind."""

import sys
from pathlib import Path
from typing import Any

from django.core.files.uploadhandler import TemporaryFileUploadHandler


class NamelessFileHandler(TemporaryFileUploadHandler):
    def new_file(self, *given: Any, **named: Any) -> None:
        super().new_file(*given, **named)
        if sys.platform != "win32":  # There, the file goes with its process anyway.
            Path(self.file.temporary_file_path()).unlink()
