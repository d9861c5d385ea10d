"""The rules of Stacks and Clusters."""
