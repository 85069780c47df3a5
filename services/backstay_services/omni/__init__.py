"""The omni service: distils terminal output, and keeps the raw text for rewinding."""
