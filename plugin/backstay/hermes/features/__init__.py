"""Each module here adds its slash commands and hooks with `register(ctx, agent)`."""
