"""The Ask page, and the saved tasks that fill it in."""
