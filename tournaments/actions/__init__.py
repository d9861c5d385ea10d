"""What people do to a run. Each change and its event share one transaction."""
