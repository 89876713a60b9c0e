# Pushing the tag vVERSION makes a draft release, with the packages, the extensions and their checksums.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    # The libraries for Windows are built from Debian's sources.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git make wine wine64 xz-utils
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: dtolnay/rust-toolchain@stable
      - run: ./dev test
      - run: ./dev test-windows
      - run: ./dev package && ./dev extension
      - name: Gather the files of this tag's version
        run: |
          mkdir release
          cp build/bsm-"${GITHUB_REF_NAME#v}"-*.tar.gz build/*.zip build/*.vsix release
          (cd release && sha256sum bsm-* > SHA256SUMS)
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  # Wine is not Windows.
  compare:
    needs: build
    strategy:
      matrix:
        system: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - run: .github/install-bsm release
      - run: |
          mkdir played
          bsm test samples/hearth
          bsm build samples/hearth -o played/hearth.bsmb
          bsm run played/hearth.bsmb --days 1000 --commands samples/hearth/two_players.commands --save played/hearth.sav
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: played

  publish:
    needs: compare
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
      - run: diff --recursive ubuntu-latest windows-latest
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
