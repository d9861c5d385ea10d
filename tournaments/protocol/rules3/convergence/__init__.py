"""The rules of a convergence test."""
