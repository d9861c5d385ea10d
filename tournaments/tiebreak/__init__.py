"""A person breaks the tie of a Rejection, in a small run of its own that points at that one."""
