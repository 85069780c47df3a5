"""A gateway on another machine is reached through the proxy that the environment names."""

import socket
import threading

import pytest

from backstay import BackstayError, Client

ANSWER = b'HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n{"a": 1}'


class Proxy:
    """Gives its answers in turn on one connection, and forwards nothing."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.server.getsockname()[1]}"
        self.requests = []

    def answer(self, *answers):
        def serve():
            with self.server.accept()[0] as connection, connection.makefile("rb") as incoming:
                for answer in answers:
                    head = b"".join(iter(incoming.readline, b"\r\n")).decode()
                    self.requests.append(head)
                    incoming.read(int(head.partition("Content-Length: ")[2].partition("\r")[0] or 0))
                    connection.sendall(answer)

        threading.Thread(target=serve, daemon=True).start()


@pytest.fixture
def proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    proxy = Proxy()
    monkeypatch.setenv("BACKSTAY_ALLOW_HTTP", "1")
    monkeypatch.setenv("HTTP_PROXY", f"http://ann:p%40ss@{proxy.address}")
    monkeypatch.setenv("HTTPS_PROXY", proxy.address)
    with proxy.server:
        yield proxy


def test_plain_http_goes_through_it_on_one_connection(proxy):
    proxy.answer(ANSWER, b'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n8\r\n{"a": 2}\r\n0\r\n\r\n')
    with Client("http://gateway.invalid:7433/my stack", "token") as client:
        assert [client.call("searxng_status")["a"] for _ in range(2)] == [1, 2]
    assert proxy.requests[1].startswith("POST http://gateway.invalid:7433/my%20stack/v1/tools/searxng_status ")
    assert "Proxy-Authorization: Basic YW5uOnBAc3M=" in proxy.requests[1]


def test_https_is_tunnelled_so_the_proxy_never_sees_the_token(proxy):
    proxy.answer(b"HTTP/1.1 407 Who are you\r\n\r\n")
    with pytest.raises(BackstayError, match=r"through the proxy 127\.0\.0\.1, which NO_PROXY avoids: .*407"):
        Client("https://gateway.invalid", "secret").call("searxng_status")
    assert (proxy.requests[0].startswith("CONNECT gateway.invalid:443 "), "secret" in proxy.requests[0]) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    "answer", [ANSWER[:-1], b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n", b"SSH-2.0\r\n"]
)
def test_a_broken_answer_is_an_outage(proxy, answer):
    proxy.answer(answer)
    with pytest.raises(BackstayError, match="cut short") as failure:
        Client("http://gateway.invalid", "token").call("searxng_status")
    assert failure.value.code == "unavailable"


def test_this_machine_and_what_no_proxy_names_are_reached_directly(proxy, stack, monkeypatch):
    assert stack.client().call("backstay_status")["user"]
    # The name leads to the stack on loopback, and is never looked up.
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest: resolve("127.0.0.1", *rest))
    monkeypatch.setenv("NO_PROXY", "example.org, .invalid")
    assert Client(f"http://gateway.invalid:{stack.port}", stack.token).call("backstay_status", timeout=10)["user"]


def test_a_proxy_of_another_kind_is_named(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"socks5://{proxy.address}")
    with pytest.raises(BackstayError, match="HTTP_PROXY must look like"):
        Client("http://gateway.invalid", "token").call("searxng_status")
