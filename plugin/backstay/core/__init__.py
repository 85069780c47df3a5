"""What every feature builds on: calls, events, verbs, and what a host lends. It knows no feature and no host."""
