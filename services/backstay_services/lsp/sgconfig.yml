# ast-grep's settings for `code_pattern`, in place of a repository's.
ruleDirs: []
