"""Go, judged by the go command."""
