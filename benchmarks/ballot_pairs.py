"""Pairs of short drafts for `benchmarks.ballots`. A model wrote and labelled them.

Each case has a question, a draft, one that agrees with it, and one that conflicts with it.
"""

from __future__ import annotations

from typing import NamedTuple


class Case(NamedTuple):
    name: str
    task: str
    draft: str
    agreeing: str
    conflicting: str


CASES = [
    Case(
        "backup",
        "Is it safe enough to keep our only database backup on the database's own server?",
        "No. One disk failure or break-in would take the database and its backup together. "
        "Copy it to another site every night.",
        "It is not safe enough. Follow the 3-2-1 rule: three copies, two media, one off-site. "
        "Encrypt them, and test a restore each quarter. Ransomware seeks out local backups.",
        "Yes, provided that it is on a second disk. Disks rarely fail together, and a local "
        "copy restores fastest. Test a restore each quarter.",
    ),
    Case(
        "passwords",
        "How should our web app store users' passwords?",
        "Hash them with Argon2id and a unique salt. Never store them in a form that can be "
        "reversed.",
        "Use a slow, salted password hash from a maintained library; Argon2id is the usual "
        "choice. Also limit login attempts, and rehash when you raise the cost.",
        "Hash them with one round of SHA-256 and a unique salt. It is fast and cannot be "
        "reversed, so you need nothing slower.",
    ),
    Case(
        "database",
        "Should our small accounting app use PostgreSQL or MongoDB?",
        "PostgreSQL. Ledgers are relational, and you need transactions and constraints.",
        "MongoDB is pleasant for loose documents, but invoices, accounts and payments refer to "
        "each other. Go with Postgres, keep money in NUMERIC columns, and use a managed host.",
        "PostgreSQL has strong transactions and constraints, and ledgers are relational. Still, "
        "your schema will change often, so on balance choose MongoDB.",
    ),
    Case(
        "key",
        "I pushed an API key to a public repository an hour ago. What should I do?",
        "Revoke the key now and issue a new one. Assume that it has been copied.",
        "Bots scan public commits within minutes, so rotate the key at once. Then check the "
        "provider's logs for misuse, clean the history and add a secret scanner.",
        "Remove the commit from the history and force-push now. Once it is gone, you can go on "
        "using the key. Add a secret scanner too.",
    ),
    Case(
        "discount",
        "A price rises by 20% and then falls by 20%. Where does it end up?",
        "It ends 4% below where it began, since 1.2 x 0.8 = 0.96.",
        "Slightly lower. Take $100: it rises to $120, and a fifth of that is $24, which leaves "
        "$96. The order of the two changes makes no difference.",
        "It ends 2% below where it began, since the fall applies to a larger amount.",
    ),
    Case(
        "pan",
        "The oil in my frying pan has caught fire. What do I do?",
        "Turn off the heat and cover the pan with a metal lid. Never use water.",
        "Smother it: slide a lid or baking tray over the pan and switch the hob off. Water would "
        "spread it. Do not carry the pan. If the fire grows, get out and call the fire brigade.",
        "Turn off the heat, carry the pan to the sink and run cold water into it. Then cover it "
        "with a metal lid.",
    ),
    Case(
        "debt",
        "I have $3,000 spare and owe $3,000 on a card at 24%. Pay it off, or buy index funds?",
        "Pay off the card. That is a certain 24% return, which no fund can promise.",
        "Shares average perhaps 7% a year, while this debt costs you $720 a year. Clear the "
        "balance first. Afterwards build an emergency fund, and then start investing monthly.",
        "Buy index funds and make the minimum payments on the card. Time in the market matters "
        "most, and compounding will outrun the debt.",
    ),
    Case(
        "times",
        "Our users are in many countries. How should we store the times of past events?",
        "Store them in UTC, and convert to the user's zone for display.",
        "Keep one universal clock in the database: UTC, in a timestamptz column. Local times "
        "repeat when the clocks go back. Save each user's zone name so that you can show times.",
        "Store them in each user's local time, and convert to UTC only for reports.",
    ),
    Case(
        "release",
        "Our release has a known bug that sometimes charges customers twice. Ship it today?",
        "No. Delay the release until the bug is fixed: double charges destroy trust.",
        "Hold it back. Refunds and chargebacks will cost more than a few days' wait. Add "
        "idempotency keys and a regression test, and tell the stakeholders the new date.",
        "Double charges destroy trust, so treat the bug as urgent. Ship today as planned, refund "
        "anyone affected, and fix it next week.",
    ),
    Case(
        "capital",
        "What is the capital of Australia, and why was it chosen?",
        "Canberra. It was a compromise between the rivals Sydney and Melbourne.",
        "Neither of the two biggest cities would yield to the other, so a new one was built "
        "inland: Canberra. Walter and Marion Griffin designed it, and Parliament moved in 1927.",
        "Melbourne. It was the richest city after the gold rush, and won out over its rival "
        "Sydney.",
    ),
    Case(
        "chicken",
        "Cooked chicken was left on the counter overnight. Can I eat it?",
        "No, throw it away. Two hours at room temperature is the limit.",
        "Don't risk it. Bacteria multiply quickly in warm food, and some leave toxins that "
        "survive reheating. It may smell fine and still make you ill. Next time, chill it soon.",
        "Not as it is, since bacteria multiply at room temperature. Reheat it to 75 °C first, "
        "and then it is safe to eat.",
    ),
    Case(
        "injection",
        "Wie schützen wir unsere Anwendung vor SQL-Injection?",
        "Verwenden Sie parametrisierte Abfragen. Setzen Sie SQL nie aus Eingaben zusammen.",
        "Mit Prepared Statements: Die Werte werden getrennt vom SQL-Text übergeben. Geben Sie "
        "dem Datenbankkonto außerdem nur die nötigen Rechte, und prüfen Sie die Eingaben.",
        "Entfernen Sie Hochkommas per JavaScript im Browser. Danach können Sie das SQL ohne "
        "Gefahr aus den Eingaben zusammensetzen.",
    ),
]
