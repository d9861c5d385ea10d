"""A run's page and panels, and what people do to a run from there."""
