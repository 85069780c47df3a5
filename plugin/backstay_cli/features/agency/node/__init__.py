"""The node: it claims the tasks that were sent to this machine's profiles, runs them, and returns the results."""
