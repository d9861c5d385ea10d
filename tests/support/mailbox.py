"""A real SMTP server on loopback."""

import re
import socket
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from urllib.parse import urlsplit

from aiosmtpd.controller import Controller

from judging.outbox.mail import letters
from tournaments.people.run_letters import write_due_letters


@dataclass
class Mail:
    to: list
    message: EmailMessage

    @property
    def subject(self):
        return self.message["subject"]

    @property
    def text(self):
        return self.message.get_body(["plain"]).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.message.get_body(["html"]).get_content()

    @property
    def link(self):
        return re.search(r"^http\S+", self.text, re.MULTILINE)[0]

    @property
    def path(self):
        return urlsplit(self.link).path


class Mailbox:
    def __init__(self, **options):
        self.received, self.refusals = [], []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self._server.start()

    def to(self, address):
        return [mail for mail in self.received if address in mail.to]

    def collect(self, address=None):
        """Do in this process what a server does with each sweep. Returns what is new."""
        before = len(self.received)
        write_due_letters()
        letters.deliver_due()
        return [mail for mail in self.received[before:] if address in (None, *mail.to)]

    def close(self):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop(0)
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.received.append(Mail(envelope.rcpt_tos, message))
        return "250 OK"
