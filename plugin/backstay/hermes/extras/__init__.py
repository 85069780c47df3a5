"""What only Hermes can have. Each module with a `register(ctx, agent)` is listed in `hermes/__init__.py`."""
