"""The source of definitions, asked for by name."""
