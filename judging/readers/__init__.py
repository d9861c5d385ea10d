"""The readers of files, which turn bytes into lines, tables and pictures, and know no Django.

Nothing outside imports more than these names. Any file but plain text is read in a process of its
own, within limits of size, time and memory. A file that cannot be read raises `BadInput`.
"""

from judging.readers.decoding import read_text
from judging.readers.documents.notation import expand_ligatures
from judging.readers.files import read_download, read_file
from judging.readers.isolation import run_isolated
from judging.readers.task_files import read_records

__all__ = [
    "expand_ligatures",
    "read_download",
    "read_file",
    "read_records",
    "read_text",
    "run_isolated",
]
