name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 35
    steps:
      - uses: actions/checkout@v5
      # The tests of a full disk mount one in a user namespace.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "8"
      - run: scripts/test-java-8 "$JAVA_HOME"

  # The tests that scripts/test-windows runs under Wine.
  laptops:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      WHYMARK_JUNIT: ${{ github.workspace }}/target/junit
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/setup-node@v5
        with:
          node-version: "20"
          package-manager-cache: false
      - run: python -m pip install pytest==9.2.0 gradescope-utils==0.5.0
      - name: Fetch JUnit 4 and 5
        shell: bash
        run: |
          for jar in junit:junit:4.13.2 org.hamcrest:hamcrest:2.2 org.opentest4j:opentest4j:1.2.0 \
            org.junit.platform:junit-platform-console-standalone:1.9.3; do
            mvn --batch-mode --quiet dependency:copy -Dartifact="$jar" -Dmdep.stripVersion \
              -DoutputDirectory=target/junit
          done
          mv target/junit/junit.jar target/junit/junit4.jar
      - run: cargo test --locked --test cli -- @(Get-Content tests/cli/laptop-tests.txt)
        shell: pwsh
