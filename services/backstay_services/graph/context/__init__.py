"""Text for a model, within a budget."""
