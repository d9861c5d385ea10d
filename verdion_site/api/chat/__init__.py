"""A Ring as a model, in the formats of OpenAI's Chat Completions and Responses."""
