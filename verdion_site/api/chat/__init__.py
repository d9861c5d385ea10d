"""A Ring as a model, in the format of OpenAI's Chat Completions."""
