"""The tools that reach beyond a task's files. Each raises `Failure` with words for the neuron."""
