"""A filter of system calls that keeps code to one process, so that its caps cannot be multiplied.

RLIMIT_NPROC would not do, since root is exempt from it.
"""

from __future__ import annotations

import errno
import platform
import struct

# Each machine's number, its `clone`, and the calls to refuse: fork and vfork, and those that take
# memory outside the address space (shmget, semget, msgget, memfd_create).
_MACHINES = {
    "x86_64": (0xC000003E, 56, (57, 58, 29, 64, 68, 319)),
    "aarch64": (0xC00000B7, 220, (194, 190, 186, 279)),
}
_LOAD, _EQUALS, _AT_LEAST, _HAS_BITS, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_CALL, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.ENOSYS
_CLONE3, _OTHER_ABI, _CLONE_THREAD = 435, 0x40000000, 0x10000


def one_process() -> bytes:
    """A classic BPF program. Each line is an operation, the lines to skip if true and if false,
    and a value.
    """
    if platform.machine() not in _MACHINES:
        raise OSError(f"bubblewrap is set up only for {' and '.join(_MACHINES)}")
    machine, clone, refused = _MACHINES[platform.machine()]
    refuse, allow = (_RETURN, 0, 0, _REFUSE), (_RETURN, 0, 0, _ALLOW)
    lines = [(_LOAD, 0, 0, _MACHINE), (_EQUALS, 1, 0, machine), refuse]
    lines += [(_LOAD, 0, 0, _CALL), (_AT_LEAST, 0, 1, _OTHER_ABI), refuse]
    for call in (*refused, _CLONE3):
        lines += [(_EQUALS, 0, 1, call), refuse]
    lines += [(_EQUALS, 0, 3, clone), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    lines += [(_HAS_BITS, 1, 0, _CLONE_THREAD), refuse, allow]
    return b"".join(struct.pack("HBBI", *line) for line in lines)
