"""The web console: its files in `static`, how they are served, and its sessions."""
