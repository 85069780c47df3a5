"""The verbs of `backstay agency`, which `hermes agency` and `/agency` share, and the tools behind them."""
