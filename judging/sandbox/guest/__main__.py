"""The guest inside bubblewrap. Its arguments are the pipe for its facts, and its limits."""

import json
import os
import resource
import sys

from .main import main

pipe = int(sys.argv[1])
for limit, most in json.loads(sys.argv[2]).items():
    resource.setrlimit(getattr(resource, limit), (most, most))
main(sys.stdin.read(), lambda facts: os.write(pipe, f"{facts}\n".encode()))
os._exit(0)  # Threads and exit handlers of the code get no more time.
