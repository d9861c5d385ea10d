"""Word of changes, within a process and between processes."""
