"""Stacks and Clusters."""
