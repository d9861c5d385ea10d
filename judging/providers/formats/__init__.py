"""Each wire format that models are asked in, and what the formats share."""
