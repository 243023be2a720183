name: Release

# Run by hand, it builds and tests but releases nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install build
      - run: python -m build --sdist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/corewars-${GITHUB_REF_NAME#v}.tar.gz"
      - run: python -m pip install dist/*.tar.gz
      - run: python -I .github/smoke.py
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist

  # From the sdist, which holds the built dashboard, and through the project's own backend:
  # `maturin build` would leave out all but the library.
  wheel:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old glibc, which is what manylinux asks for.
          - { os: ubuntu-24.04, maturin: --zig --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, maturin: --zig --compatibility manylinux2014 }
          - { os: macos-15, maturin: --compatibility pypi }
          - { os: macos-15-intel, maturin: --compatibility pypi }
          - { os: windows-latest, maturin: --compatibility pypi }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          sparse-checkout: .github
      - uses: actions/download-artifact@v4
        with:
          name: sdist
          path: dist
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install wheel "maturin[zig]>=1.17,<2"
      - run: >-
          python -m pip wheel --no-deps --no-build-isolation --wheel-dir wheels
          --config-settings "maturin.build-args=${{ matrix.maturin }}" dist/*.tar.gz
      # A newer Python than the one that built it, as abi3 allows.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install wheels/*-cp311-abi3-*.whl
      - run: python -I .github/smoke.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels

  # Nothing goes to PyPI, where the name is another project's.
  release:
    if: github.event_name == 'push'
    needs: wheel
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
