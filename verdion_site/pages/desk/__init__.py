"""Where people submit and judge: their inbox, and the desk on a run's page."""
