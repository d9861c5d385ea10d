"""Sends what is owed: mail, webhooks and notices."""
