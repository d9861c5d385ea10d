"""Stacks and Clusters at work. Their rules are in `protocol/flow.py`."""
