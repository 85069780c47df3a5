"""The parts of the suite `memory`: its data, its peers and its measures."""
