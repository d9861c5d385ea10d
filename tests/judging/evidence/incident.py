"""A spike in failed logins with two real causes: a policy change, and scanning from outside."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

SCANNER = "203.0.113.77"
CHANGE = "CHG-4471,2026-03-02 09:00:00,Passwords now expire after 30 days,identity"


@dataclass
class Incident:
    log: bytes
    changes: bytes
    expired: int
    scanned: int


def incident(megabytes=30, seed=0):
    dice, lines, size = random.Random(seed), [], 0
    began, expired, scanned = datetime(2026, 3, 2), 0, 0
    while size < megabytes * 10**6:
        hour, luck = 24 * size / (megabytes * 10**6), dice.random()
        user, source = (
            f"user{dice.randrange(5000):04}",
            f"10.0.{dice.randrange(9)}.{dice.randrange(250)}",
        )
        result = "result=ok" if luck > 0.02 else "result=failed reason=wrong_password"
        if hour >= 9 and luck > 0.9:
            result, expired = "result=failed reason=password_expired", expired + 1
        elif 10 <= hour < 14 and luck > 0.7:
            user, source, scanned = dice.choice(["root", "admin", "test"]), SCANNER, scanned + 1
            result = "result=failed reason=unknown_user"
        at = (began + timedelta(hours=hour)).isoformat(timespec="seconds")
        lines.append(
            f"{at}Z authd[{dice.randrange(9999)}]: login user={user} src={source} {result}\n"
        )
        size += len(lines[-1])
    routine = [
        f"CHG-{n},2026-02-{1 + n % 28:02} 08:00:00,Routine patch {n},ops" for n in range(400)
    ]
    changes = "\n".join(
        ["Change log, first quarter", "", "Ticket,When,Summary,Team", *routine, CHANGE]
    )
    return Incident("".join(lines).encode(), changes.encode(), expired, scanned)
