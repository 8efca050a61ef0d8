- id: codecairn
  name: codecairn
  description: Refuses a commit that breaks a use, or leaves one of a name that is gone.
  entry: codecairn diff --fail-on broken
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
