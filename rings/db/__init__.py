"""Transactions, locks, and the means to plain SQL."""
