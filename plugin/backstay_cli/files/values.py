"""Settings as plain data."""

from typing import Any


def unshared(value: Any) -> Any:
    """A deep copy in which, unlike under YAML's aliases, changing one place changes no other."""
    if isinstance(value, dict):
        return {key: unshared(item) for key, item in value.items()}
    if isinstance(value, list):
        return [unshared(item) for item in value]
    return value


def is_same(one: object, other: object) -> bool:
    """Unlike `==`, it tells 1 from 1.0 and from true, and finds NaN equal to itself."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return type(one) is type(other) and (one == other or repr(one) == repr(other))
