"""What known outcomes say of a Ring and its judges."""
