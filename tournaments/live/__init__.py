"""Notices of change, within a process and between processes."""
