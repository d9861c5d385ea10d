"""Convergence tests."""
