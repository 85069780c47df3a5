"""For hosts that run a command on each event. That is a process each time, so a module here imports little."""
