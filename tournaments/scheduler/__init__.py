"""The work queue, and the steps that bring a run's rows up to date."""
