"""One memory for all of a user's agents: conversations, what was learned from them, and the vault."""
