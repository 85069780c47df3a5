"""The tools as programs and models see them."""
