"""Skills from the sources that the user has added, and the steps by which an agent takes one on."""
