"""Reads Maven's and Gradle's files, and runs neither.

The client reads a build to learn which jars to send. The stack reads it again, for the snapshot and for the baseline.
"""
