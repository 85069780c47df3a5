"""The address rules, as pure functions. Nothing here opens a connection."""

from ipaddress import ip_address

import pytest

from backstay import BackstayError
from backstay_services.web.guard import is_public, parse_url

INTERNAL = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.8"),
    *("224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff02::1"),
    *("::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


@pytest.mark.parametrize("address", INTERNAL)
def test_internal_addresses(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1"])
def test_public_addresses_unless_they_are_our_own(address):
    assert is_public(ip_address(address))
    assert not is_public(ip_address(address), own=[ip_address(address)])


@pytest.mark.parametrize(
    "url", ["file:///a", "ftp://a.org", "javascript:f()", "view-source:http://a", "", "http://a:0", "http://a b"]
)
def test_only_http_and_https(url):
    with pytest.raises(BackstayError, match="not an http or https URL"):
        parse_url(url)


def test_a_bare_host_means_https():
    assert parse_url("example.org:8443/a").geturl() == "https://example.org:8443/a"
