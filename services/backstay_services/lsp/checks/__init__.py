"""Judges a whole change as the project's own checks would. Start reading at `judge.py` and `model.py`."""
