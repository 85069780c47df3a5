"""The distiller: a pure function from the output of a command to a selection of its lines."""
