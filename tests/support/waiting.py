import time


def wait_until(condition, seconds=30, every=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(every)
        every = max(every, min(0.25, 1.3 * every))  # Looking often would slow what is waited for.
    return found
