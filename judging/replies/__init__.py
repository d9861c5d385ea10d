"""From what a neuron sent to a reply that the centre can count."""
