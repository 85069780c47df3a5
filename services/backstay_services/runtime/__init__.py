"""What every service shares. Engines use the parts that know nothing of gRPC."""
