"""Each module here adds its commands with `register(commands)`. All load on every run, so keep imports light."""
