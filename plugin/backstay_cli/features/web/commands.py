"""Search and read the web from a terminal."""

from backstay.features.web.verbs import PROBE, READ, SEARCH, STATUS

from ...output.groups import group

web = group("web", "Search and read the web.", {"search": SEARCH, "read": READ, "probe": PROBE, "status": STATUS})
