# The linters of the workflows and the shell scripts. ./dev creates it outside the checkout.
name: bsm-workflows
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1
  - shellcheck
