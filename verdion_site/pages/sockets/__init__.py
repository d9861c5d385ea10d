"""The live regions of pages."""
