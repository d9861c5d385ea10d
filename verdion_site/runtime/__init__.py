"""How the parts are run: in one process, or as workers in production."""
