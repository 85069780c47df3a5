"""`orchestra_sync`: a three-way merge of each issue, against what the two sides last agreed on."""

import re
from collections.abc import Iterator
from typing import Any

from backstay.common import api
from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.core.caller import Caller, LocalTool
from backstay.features.agency import origin

from .github import Issues, MovedError

# By this an issue is known again if the sync died between creating it and recording that.
_MARKER = re.compile(r"\s*<!-- backstay (iss-[\d .]+) -->\s*$")
# These are about one issue, so the others go on.
_OWN_FAULTS = (Code.CONFLICT, Code.TOO_LARGE, Code.INVALID_ARGUMENT, Code.NOT_FOUND)


def sync(client: Caller, arguments: api.GithubSyncRequest) -> api.GithubSyncResponse:
    if arguments.get("token"):
        message = "A token is never taken as an argument. Set GITHUB_TOKEN in the host's environment, and leave it out."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    github = Issues(arguments["repo"])
    with github.http:
        if arguments["direction"] != "pull" and not github.has_token:
            raise BackstayError(Code.FAILED_PRECONDITION, "Pushing needs GITHUB_TOKEN in the host's environment.")
        return _Sync(client, github, arguments).run()


def _fields(issue: Json) -> Json:
    body = _MARKER.sub("", issue.get("body") or "")
    return {"title": issue["title"], "body": body.replace("\0", ""), "closed": issue["state"] == "closed"}


def _same(one: Any, other: Any) -> bool:
    """GitHub trims text, and its editor rewrites line ends."""
    return str(one).replace("\r\n", "\n").strip() == str(other).replace("\r\n", "\n").strip()


class _Sync:
    def __init__(self, client: Caller, github: Issues, arguments: api.GithubSyncRequest) -> None:
        self._client, self._github = client, github
        self._repo, self._only, self._most = arguments["repo"], arguments.get("issue_id"), arguments["max_issues"]
        self._pushes, self._pulls = arguments["direction"] != "pull", arguments["direction"] != "push"
        self._done: api.GithubSyncResponse = {"pushed": [], "pulled": [], "conflicts": []}

    def run(self) -> api.GithubSyncResponse:
        for link, issue in self._pairs():
            if len(self._done["pushed"]) + len(self._done["pulled"]) >= self._most:
                return self._done | {"note": f"Stopped after {self._most} issues. Sync again for any others."}
            try:
                self._reconcile(link, issue)
            except BackstayError as error:
                if error.code not in _OWN_FAULTS:
                    counts = f"{len(self._done['pushed'])} pushed and {len(self._done['pulled'])} pulled so far."
                    raise BackstayError(error.code, f"{error.message} {counts}", error.details) from None
                self._done["conflicts"].append(f"{link.get('issue_id') or issue['html_url']}: {error.message}")
        return self._done

    def _links(self) -> Iterator[Json]:
        after = ""
        while True:
            asked = api.LinksRequest(repo=self._repo, after=after)
            if not (page := origin.send(self._client, api.ORCHESTRA_LINKS, asked)["links"]):
                return
            yield from map(dict, page)
            after = page[-1]["issue_id"]

    def _pairs(self) -> list[tuple[Json, Json]]:
        """Each issue here with its open issue on GitHub. Either may be empty."""
        theirs = {issue["number"]: issue for issue in self._github.open()}
        marked = {m[1]: number for number, issue in theirs.items() if (m := _MARKER.search(issue.get("body") or ""))}
        pairs = [(link, theirs.pop(link["number"] or marked.get(link["marker"]), {})) for link in self._links()]
        if not self._only:
            return pairs + [({}, issue) for issue in theirs.values() if self._pulls]
        if chosen := [pair for pair in pairs if pair[0]["issue_id"] == self._only]:
            return chosen
        raise BackstayError(Code.NOT_FOUND, f"This project has no issue {self._only!r} that can go to {self._repo}.")

    def _reconcile(self, link: Json, issue: Json) -> None:
        if not link:
            issue_id = self._record("", issue["number"], _fields(issue), _fields(issue))
            self._done["pulled"].append(f"{issue_id} #{issue['number']}")
        elif link["number"] or issue:
            # What both sides have closed is left in peace, or each sync would fetch all that was ever done.
            if issue or self._only or link["local"] != link["agreed"] or not link["agreed"]["closed"]:
                self._follow(link, issue)
        elif self._pushes and (self._only or not link["local"]["closed"]):
            body = f"{link['local']['body']}\n\n<!-- backstay {link['marker']} -->".lstrip()
            issue = self._github.create({"title": link["local"]["title"], "body": body})
            self._merge(link, issue, is_new=True)

    def _follow(self, link: Json, issue: Json) -> None:
        try:
            self._merge(link, issue or self._github.get(link["number"]))
        except MovedError:
            if link["local"]["closed"]:
                # It is no longer open in this repository either, so both sides agree, and it is told this once.
                self._record(link["issue_id"], link["number"], None, link["local"])
            raise

    def _merge(self, link: Json, issue: Json, *, is_new: bool = False) -> None:
        here, there, number = link["local"], _fields(issue), issue["number"]
        agreed, name = link.get("agreed") or there, f"{link['issue_id']} #{number}"
        differing = [key for key in here if not _same(here[key], there[key])]
        ours = {key: here[key] for key in differing if not _same(here[key], agreed[key])}
        theirs = {key: there[key] for key in differing if not _same(there[key], agreed[key])}
        is_forced = self._only and self._pushes != self._pulls
        if clashes := [] if is_forced else [key for key in ours if key in theirs]:
            advice = "Push or pull it by its `issue_id` to choose."
            self._done["conflicts"].append(f"{name}: {' and '.join(clashes)} changed on both sides. {advice}")
        pushed = {key: value for key, value in ours.items() if self._pushes and key not in clashes}
        pulled = {key: value for key, value in theirs.items() if self._pulls and key not in clashes}
        if pushed:
            state = {"state": "closed" if pushed["closed"] else "open"} if "closed" in pushed else {}
            self._github.edit(number, {key: value for key, value in pushed.items() if key != "closed"} | state)
        now = agreed | {key: here[key] for key in here if key not in differing} | pushed | pulled
        if pulled or now != link.get("agreed"):
            self._record(link["issue_id"], number, here | pulled if pulled else None, now)
        if pushed or is_new:
            self._done["pushed"].append(name)
        if pulled:
            self._done["pulled"].append(name)

    def _record(self, issue_id: str, number: int, local: Json | None, agreed: Json) -> str:
        link: Any = {"issue_id": issue_id, "number": number, "local": local, "agreed": agreed}
        return str(
            origin.send(self._client, api.ORCHESTRA_LINK, api.LinkRequest(repo=self._repo, link=link))["issue_id"]
        )


TOOLS: dict[str, LocalTool] = dict(
    [
        api.ORCHESTRA_SYNC.answered_by(sync),
    ]
)
