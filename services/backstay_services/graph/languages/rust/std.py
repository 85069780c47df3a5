"""The little of Rust's library that is needed to follow a value through it.

`Option`, `Result`, collections and iterators all count as containers of their first type argument.
"""

from ...values import Value
from ..libraries import (
    ARGUMENT,
    ARGUMENTS,
    ENTRIES,
    ITEM,
    ITEMS,
    KEYS,
    MAPPED,
    NUMBERED,
    OTHER,
    RETURNED,
    SAME,
    SECOND,
    ZIPPED,
    methods,
)

# These stand for what they point to.
POINTERS = (
    "Box",
    "Rc",
    "Arc",
    "Cow",
    "Pin",
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "LazyLock",
    "LazyCell",
    "Lazy",
    "ManuallyDrop",
    "Future",
)
CELLS = ("Mutex", "RwLock", "RefCell", "Cell")
# What gives a value of the receiver's type, though the repository has no such method.
DERIVED = ("clone", "to_owned", "default", "borrow", "borrow_mut", "into_iter", "by_ref")
OF_COMMON_TRAITS = ("hash", "eq", "ne", "cmp", "partial_cmp", "fmt", "to_string", "from", "try_from", "serialize")
METHODS = methods(
    {
        ITEM: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default unwrap_unchecked borrow borrow_mut into_inner "
        "get_or_insert_with get_or_init or_insert or_insert_with or_default swap_remove",
        SAME: "clone cloned copied to_owned to_vec as_ref as_mut as_deref as_deref_mut as_slice as_mut_slice take "
        "ok_or ok_or_else map_err or or_else context with_context filter skip skip_while take_while step_by rev chain "
        "by_ref peekable cycle fuse inspect collect",
        ITEMS: "ok iter iter_mut into_iter par_iter drain values values_mut into_values get get_mut entry first "
        "first_mut last last_mut pop pop_front pop_back front back next next_back nth peek find min max min_by max_by "
        "min_by_key max_by_key lock try_lock read write recv try_recv upgrade",
        KEYS: "keys into_keys",
        ZIPPED: "zip",
        NUMBERED: "enumerate",
        MAPPED: "map then",
        RETURNED: "and_then flat_map filter_map find_map map_while with",
        OTHER: "for_each try_for_each any all position retain sort_by sort_by_key sort_unstable_by is_some_and "
        "is_ok_and is_none_or map_or map_or_else fold partition binary_search_by binary_search_by_key",
    }
)
_OF_ANYTHING = methods({"String": "to_string", "str": "as_str", ARGUMENTS: "once"})


def result_of(receiver: Value, method: str) -> str:
    name = receiver.library_name
    if "Map" in name and method in ("iter", "iter_mut", "into_iter", "drain"):
        return ENTRIES
    if method == "remove" and receiver.arguments:
        return ITEM if name == "Vec" else ITEMS
    if method == "flatten" or name in ("AsRef", "AsMut", "Into"):
        return ITEM
    if name == "Result" and method in ("unwrap_err", "expect_err"):
        return SECOND
    if receiver.arguments or METHODS.get(method) in (MAPPED, RETURNED):
        return METHODS.get(method, "")
    if method in ("new", "from", "with_capacity", "clone"):
        return name
    return ARGUMENT if name == "mem" and method in ("replace", "take") else _OF_ANYTHING.get(method, "")
