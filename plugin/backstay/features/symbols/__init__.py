"""Reading, editing and tracing definitions by name."""
