"""What commands share: groups, options, and the ways to show replies and progress."""
