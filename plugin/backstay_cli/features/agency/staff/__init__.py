"""The staff: packaged roles, the Hermes profiles made from them, and the models that they run on."""
