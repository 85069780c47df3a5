"""Settings of the omni service."""

from backstay.common.environment import Settings, setting


class OmniSettings(Settings):
    """Distiller (stack)."""

    omni_max_text_chars: int = setting(20_000_000, "Length of one output. A longer one is refused.")
    omni_rewind_chars: int = setting(30_000, "Length of a rewind without `full`.")
    omni_retention_days: float = setting(7.0, "Days for which raw output is kept.")
    omni_retention_bytes: int = setting(500_000_000, "Compressed raw output for each user. Past it, the oldest goes.")
    omni_stats_days: float = setting(90.0, "Days for which the sizes behind `omni_stats` are kept.")
