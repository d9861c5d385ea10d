"""Accounts, and the links that bring people in."""
