"""A container's health check: `python -m backstay_services.runtime.probe` exits 0 while its service answers.

It only exchanges HTTP/2's greeting. Importing gRPC every few seconds would be most of an idle stack's work.
"""

import os
import socket
import sys

_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"

if __name__ == "__main__":
    port = os.environ.get("BACKSTAY_LISTEN", ":50051").rpartition(":")[2]
    with socket.create_connection(("127.0.0.1", int(port)), timeout=3) as connection:
        connection.sendall(_GREETING)
        sys.exit(not connection.recv(1))
