"""One module per group of measures."""
