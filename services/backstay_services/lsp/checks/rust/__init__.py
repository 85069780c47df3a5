"""The checks of Rust projects."""
