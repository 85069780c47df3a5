"""DeepSeek Harness: installing it, running it, and the record of those runs."""
