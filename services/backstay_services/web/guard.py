"""Decides where the service may connect. It checks the very address that it then dials, so DNS cannot deceive it."""

import ipaddress
import re
import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import SplitResult, urlsplit

import psutil

from backstay.common.errors import BackstayError, Code

Address = IPv4Address | IPv6Address
_LONGEST_URL = 16_000
# These carry an IPv4 address in their last 32 bits: NAT64, and the old compatible and translated forms.
_CARRY_IPV4 = [ipaddress.IPv6Network(network) for network in ("64:ff9b::/96", "::/96", "::ffff:0:0:0/96")]
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
# Protocol assignments, which older Pythons call global, and one cloud's address for its own host.
_ALSO_INTERNAL = [ipaddress.IPv4Network(network) for network in ("192.0.0.0/24", "168.63.129.16/32")]


def is_public(address: Address, own: Collection[Address] = ()) -> bool:
    if isinstance(address, IPv6Address):
        carried = IPv4Address(int(address) & 0xFFFFFFFF) if any(address in net for net in _CARRY_IPV4) else None
        if inner := address.ipv4_mapped or address.sixtofour or carried:
            return is_public(inner, own)
        if address not in _GLOBAL_UNICAST:
            return False
    internal = address in own or any(address in network for network in _ALSO_INTERNAL)
    return address.is_global and not address.is_multicast and not internal


def parse_url(url: str) -> SplitResult:
    """Accept http and https only; a bare `example.org/page` means https."""
    url = url.strip()
    has_scheme = re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(/|$))", url)
    try:
        parts = urlsplit(url if has_scheme else f"https://{url}")
        host = (parts.hostname or "").encode("idna")
        is_web = parts.scheme in ("http", "https") and parts.port != 0
        if is_web and re.fullmatch(rb"[\w.:-]+", host) and len(url) <= _LONGEST_URL:
            return parts
    except ValueError:
        pass
    raise BackstayError(Code.INVALID_ARGUMENT, f"{url[:200]!r} is not an http or https URL; only those can be opened.")


def _own_addresses() -> set[Address]:
    entries = (entry for each in psutil.net_if_addrs().values() for entry in each)
    return {_address(entry.address) for entry in entries if entry.family in (socket.AF_INET, socket.AF_INET6)}


def _address(text: object) -> Address:
    return ipaddress.ip_address(str(text).partition("%")[0])


class Guard:
    def __init__(self, allowed: str) -> None:
        self._allowed = {entry.lower().replace("[", "").replace("]", "") for entry in allowed.replace(",", " ").split()}

    def resolve(self, host: str, port: int) -> list[Address]:
        """The addresses of a host that may be dialled; an error if there is none."""
        try:
            found = [_address(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except (OSError, UnicodeError):
            raise BackstayError(Code.UNAVAILABLE, f"The name {host[:200]} was not found; check the URL.") from None
        own, named = _own_addresses(), f"{host.lower()}:{port}" in self._allowed
        if usable := [one for one in found if named or f"{one}:{port}" in self._allowed or is_public(one, own)]:
            return usable
        advice = f"If it is your own server, add {host}:{port} to BACKSTAY_WEB_ALLOW on the stack."
        raise BackstayError(Code.PERMISSION_DENIED, f"{host}:{port} is not a public address. {advice}")

    def connect(self, host: str, port: int, timeout: float) -> socket.socket:
        addresses = self.resolve(host, port)
        for address in addresses:
            try:
                connection = socket.create_connection((str(address), port), timeout / len(addresses))
            except OSError as error:
                reason = error.strerror or "timed out"
            else:
                connection.settimeout(timeout)
                return connection
        raise BackstayError(Code.UNAVAILABLE, f"Cannot connect to {host}:{port}: {reason}.")
