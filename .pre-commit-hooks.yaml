- id: backstay
  name: backstay check
  description: Refuse a commit that the project's own checkers would reject. It needs `backstay` on the PATH.
  # In an environment of pre-commit's, the project's own Python environment could not be found.
  language: system
  entry: backstay check --allow-inconclusive
  pass_filenames: false
  always_run: true
  # So that a check that could not look is seen.
  verbose: true
  stages: [pre-commit]
