"""Investigating: read-only tools over a task's files, and the check of what is cited."""
