"""Tasks, specs, and the relay that takes tasks to agents."""
