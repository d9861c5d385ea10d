"""The edges: everything that infers."""
