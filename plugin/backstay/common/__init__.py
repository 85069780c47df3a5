"""What the client and the stack must agree on. The stack imports nothing else of the client."""
