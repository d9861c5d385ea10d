"""Convergence tests at work, and the team's memory. The rules are in `protocol/convergence.py`."""
