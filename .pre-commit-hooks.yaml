# Hooks for pre-commit. They run the bsm that is on the PATH; see docs/pipelines.md.
- id: bsm-check
  name: bsm check
  description: Check the game or mod for errors and expensive scans.
  entry: bsm check
  language: system
  # A change to one file, or its removal, can break another, so the whole project is checked.
  pass_filenames: false
  always_run: true
- id: bsm-fmt
  name: bsm fmt
  description: Format the changed scripts.
  entry: bsm fmt --only-scripts
  language: system
  files: (?i)\.(bsm|txt)$
