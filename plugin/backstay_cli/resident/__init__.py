"""The resident client: one process for each user that keeps the working trees scanned and the connections open."""
