"""A task's files: read once into numbered lines and tables, and kept in the database."""
