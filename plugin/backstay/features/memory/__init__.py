"""Memory on the user's machine: the project, its files, capture and recall in hosts, and the hosts' own stores."""
