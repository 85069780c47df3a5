"""Cargo's requirements on versions, for a dependency that no lock file has settled."""

import re

_COMPARATOR = re.compile(r"(>=|<=|[<>=~^]?)\s*(\d+(?:\.\d+){0,2})(\.[*xX])?(-[\w.-]+)?")


def order(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", re.split("[-+]", version)[0])))


def accepts(requirement: str, version: str) -> bool:
    is_prerelease = "-" in version.partition("+")[0]
    comparators = [found for part in requirement.split(",") if (found := _COMPARATOR.match(part.strip()))]
    if is_prerelease and not any(found[4] and order(found[2]) == order(version) for found in comparators):
        return False
    return all(_holds("=" if found[3] else found[1], order(found[2]), order(version)) for found in comparators)


def _holds(operator: str, bound: tuple[int, ...], version: tuple[int, ...]) -> bool:
    given = version[: len(bound)]
    if operator in ("", "^", "~"):
        first_not_zero = next((place for place, number in enumerate(bound) if number), len(bound))
        fixed = 2 if operator == "~" else first_not_zero + 1
        return given >= bound and given[:fixed] == bound[:fixed]
    outcomes = {"=": given == bound, ">": given > bound, ">=": given >= bound, "<": given < bound, "<=": given <= bound}
    return outcomes[operator]


def lowest(requirement: str) -> str:
    """A version that meets the usual kinds of requirement."""
    if not (found := _COMPARATOR.match(requirement.strip())) or found[1] == "<":
        return "0.0.0"
    numbers = list(order(found[2]))
    if found[1] == ">":
        numbers[-1] += 1
    return ".".join(map(str, [*numbers, 0, 0][:3])) + (found[4] or "")
