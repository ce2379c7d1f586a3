# Checks the rules and runs the tests on every push.
#
# Set the repository variable BARTIZAN_REPOSITORY to the engine's repository, as OWNER/NAME, and
# BARTIZAN_REF to a tag or commit if you want to stay on one version. If this mod's base is not
# built in, check that out as well and list it under `packs`.
name: Check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - if: vars.BARTIZAN_REPOSITORY == ''
        run: |
          echo "::error::Set the repository variable BARTIZAN_REPOSITORY to the engine's OWNER/NAME"
          exit 1
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.BARTIZAN_REPOSITORY }}
          ref: ${{ vars.BARTIZAN_REF }}
          path: .bartizan
      # Runs `bartizan fmt --check`, `bartizan check` and `bartizan test`.
      - uses: ./.bartizan
        with:
          packs: .
