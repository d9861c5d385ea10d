"""Who takes part: users, teams, providers, neurons and Rings."""
