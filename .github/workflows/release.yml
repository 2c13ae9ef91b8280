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
          - { os: macos-latest, target: aarch64-apple-darwin, flags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static, suffix: .exe }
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
      - name: Test
        run: cargo test --locked --lib --target "$TARGET"
      - name: Build
        run: |
          cargo build --locked --release --target "$TARGET"
          mkdir dist
          cp "target/$TARGET/release/whymark$SUFFIX" "dist/whymark-$TARGET$SUFFIX"
      - name: Grade real programs with the build
        run: |
          "dist/whymark-$TARGET$SUFFIX" check cave examples/cave/right/python
          "dist/whymark-$TARGET$SUFFIX" check cave examples/cave/right/java-class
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
