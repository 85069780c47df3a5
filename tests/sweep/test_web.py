"""The toolset web."""

from tests.sweep.shop import each


def test_web_read(tool, site):
    assert tool(url=site.serve("<h1>Prices</h1><p>Tea is <b>free</b>."))["text"] == "# Prices\n\nTea is **free**."


def test_searxng_query(tool):
    assert each("url", tool(query="tea")) == ["https://example.org/a", "https://example.org/b"]


def test_searxng_engines(tool):
    assert "gamma" in str(tool(category="news")["engines"])


def test_searxng_categories(tool):
    assert tool()["categories"] == {"general": 2, "news": 1}


def test_searxng_probe(tool, searxng, monkeypatch):
    monkeypatch.setattr(searxng, "down", {"gamma"})
    assert "Suspended" in str(tool(category="news")["engines"])


def test_searxng_status(tool, searxng):
    assert tool().items() >= {"available": True, "url": searxng.url, "engines": 3}.items()
