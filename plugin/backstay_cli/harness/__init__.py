"""DeepSeek Harness: installing it, running it, and the record of those runs. Its tools and a node both use this."""
