"""What the gateway remembers of code calls, for people to look at: workspaces as last synced, and verdicts."""
