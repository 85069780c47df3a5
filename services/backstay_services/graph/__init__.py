"""The code graph: definitions and what uses them, fresh after every edit."""
