"""The gRPC services: `runtime` is what they share, and every other folder is one service."""
