"""A task's check, run on each solution. The outcome is stored with the reply."""
