"""Keeps what is meant for this machine away from an outgoing proxy."""

import os
from urllib.request import getproxies_environment

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "host.docker.internal")


def exempt_this_machine() -> None:
    """Add this machine to the exceptions that every HTTP library here reads.

    Without that, a local model's prompts and key would go to the proxy, in the clear.
    """
    proxies = getproxies_environment()
    exempt = proxies.pop("no", "")
    if proxies and exempt != "*":
        hosts = dict.fromkeys(filter(None, [*exempt.split(","), *_THIS_MACHINE]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
