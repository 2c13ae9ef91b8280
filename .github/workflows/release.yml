name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically, so that it starts on the older systems of course platforms.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static }
          - { os: macos-15-intel, target: x86_64-apple-darwin, flags: "" }
          - { os: macos-latest, target: aarch64-apple-darwin, flags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static, suffix: .exe }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc, flags: -C target-feature=+crt-static, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-java@v5
        with:
          distribution: microsoft
          java-version: "21"
      - name: Test
        run: cargo test --locked --lib --target "$TARGET"
      - name: Build the wheel and the binary
        run: |
          python -m pip install maturin==1.17.1
          maturin build --release --target "$TARGET" --out dist
          cp "target/$TARGET/release/whymark$SUFFIX" "dist/whymark-$TARGET$SUFFIX"
      - name: Grade real programs with the installed wheel
        run: |
          python -m pip install --no-index --find-links dist whymark
          whymark check cave examples/cave/right/python
          python -m whymark check cave examples/cave/right/java-class
      - name: Grade a kit by its README
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: scripts/test-wheel dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/

  publish:
    needs: [ci, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Add the man page and the checksums
        working-directory: dist
        run: |
          chmod +x whymark-x86_64-unknown-linux-gnu
          ./whymark-x86_64-unknown-linux-gnu man >whymark.1
          sha256sum -- whymark* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
