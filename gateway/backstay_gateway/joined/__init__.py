"""Tools that run in the gateway. Each is a coroutine of the dispatcher and the request, listed in `table`."""
