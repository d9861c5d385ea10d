"""The track record: known outcomes, the weights that follow from them, and evaluations."""
