"""From a task and a Ring to a new run's rows."""
