"""Benchmarks, each a module of `suites` with `run(bench)`. docs/benchmarks.md has the figures and the method."""
