"""`run_tests`: runs the tests that a change can reach, and tells its regressions from other failures."""
