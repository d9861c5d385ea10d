"""A task's files in the database. `judging.readers` has read them into lines and tables."""
