"""The checks of Java projects."""
