"""Benchmarks, each a module of `suites` with `run(bench)`. docs/reference/benchmarks.md has the method."""
