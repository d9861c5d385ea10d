"""A person's choice between the two leading positions of a Rejection."""
