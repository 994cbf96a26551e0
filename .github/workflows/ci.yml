# SPDX-License-Identifier: GPL-2.0-only
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test, test-packages, dist deb rpm arch docs]
    container:
      image: debian:12
      options: --privileged # debootstrap mounts /proc
    env:
      SOEKRIS_CACHE: /var/cache/soekris
    steps:
      - name: Install what the checkout and make need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ${{ env.SOEKRIS_CACHE }}
          key: ${{ matrix.target }}-${{ hashFiles('scripts/**', 'tests/kernels/**', 'tests/packages/image') }}
      - run: make ${{ matrix.target }}
      - if: startsWith(matrix.target, 'dist')
        uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/
