"""One folder for each subject, with its commands and its tools that need a library."""
