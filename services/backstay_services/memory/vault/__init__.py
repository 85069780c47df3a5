"""A folder of Markdown notes, read from the snapshot that each call names."""
