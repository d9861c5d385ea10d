"""The centre: tasks, runs, their history, the scheduler and the live pages."""
