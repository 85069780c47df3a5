"""The memory files of Hermes and Claude Code, kept in each host's own format."""
