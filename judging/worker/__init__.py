"""A call's life: its lease, its attempts, and what a failure leads to."""
