"""The hooks of Claude Code and Codex. Each event is a process of its own, so a module here imports little, and late."""
