"""The client reads an answer however a proxy frames it, and takes no part of one for the whole."""

import socket
import threading

import pytest

from backstay import BackstayError, Client

OK = b"HTTP/1.1 200 OK\r\n"


def ask(*answers, path=""):
    """Each answer is for one request. Returns the replies, and the requests, which all came on one connection."""
    requests = []
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with server.accept()[0] as connection:
                for answer in answers:
                    requests.append(connection.recv(65536))
                    connection.sendall(answer)

        threading.Thread(target=serve, daemon=True).start()
        with Client(f"http://127.0.0.1:{server.getsockname()[1]}{path}", "token") as client:
            return [client.call("searxng_status", timeout=10) for _ in answers], requests


def test_every_framing_on_one_connection():
    replies, requests = ask(
        OK + b'content-LENGTH:  8\r\n\r\n{"a": 1}',
        OK + b'Transfer-Encoding: chunked\r\n\r\n3;x=y\r\n{"a\r\nA\r\n":       2\r\n1\r\n}\r\n0\r\nLate: 1\r\n\r\n',
        b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n" + OK + b'Content-Length: 8\r\n\r\n{"a": 3}',
        b'HTTP/1.0 200 OK\r\n\r\n{"a": 4}',
        path="/my stack/",
    )
    assert [reply["a"] for reply in replies] == [1, 2, 3, 4]
    assert requests[0].startswith(b"POST /my%20stack/v1/tools/searxng_status HTTP/1.1\r\nHost: 127.0.0.1:")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"", "closed the connection"),
        (b"SSH-2.0-OpenSSH\r\n", "does not speak HTTP"),
        (OK + b"Content-Length: 9\r\n\r\n{}", "cut short"),
        (OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n", "closed the connection"),
        (b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 2\r\n\r\nno", "answered 502"),
    ],
)
def test_a_broken_answer_is_an_outage(answer, cause):
    with pytest.raises(BackstayError, match=cause) as failure:
        ask(answer)
    assert failure.value.code == "unavailable"


@pytest.mark.parametrize("url", ["ftp://localhost", "https://a b", "https://", "https://a..b", "https://localhost:x"])
def test_what_is_no_url_is_refused(url):
    with pytest.raises(BackstayError, match="is not a gateway's URL"):
        Client(url, "token").call("searxng_status")
