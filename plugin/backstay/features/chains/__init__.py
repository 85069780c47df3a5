"""What the `effect_*` tools do, built on `backstay.effect`."""
