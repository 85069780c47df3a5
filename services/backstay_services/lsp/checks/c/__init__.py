"""The checks of C and C++ projects."""
