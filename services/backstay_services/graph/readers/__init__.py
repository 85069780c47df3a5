"""What the readers of all languages share, and the reader for those that have none of their own."""
