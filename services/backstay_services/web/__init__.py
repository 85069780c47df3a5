"""Web search through SearXNG, readable pages and a real browser, behind a guard on addresses."""
