"""How Go modules travel in a dependency snapshot."""

# Laid out as the go command's own module cache, but with only the packages that are imported.
MODULE_CACHE = "go/mod/"
# It is there if any module is.
SOME_SENT = "go/sent"
# It is there if a module that the user has did not fit the budget.
SOME_LEFT_OUT = "go/left-out"
