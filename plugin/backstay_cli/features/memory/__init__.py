"""Memory from a terminal, and the hosts' own memory files."""
