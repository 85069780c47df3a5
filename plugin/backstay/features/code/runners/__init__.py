"""Which runner takes a test file, from where, and by what command. Nothing here runs one."""
