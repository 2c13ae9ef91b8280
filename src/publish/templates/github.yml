name: whymark

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the visible cases
        run: bash .whymark/ci --format github
        env:
          WHYMARK_SOURCE: ${{ vars.WHYMARK_SOURCE }}
