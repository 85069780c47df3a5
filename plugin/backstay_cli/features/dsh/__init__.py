"""DeepSeek Harness, as tools and as commands."""
