"""Sends what is owed: mail and webhooks."""
