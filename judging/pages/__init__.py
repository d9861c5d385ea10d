"""The pages that need the edges: prices, and providers' model lists."""
