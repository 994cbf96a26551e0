# SPDX-License-Identifier: GPL-2.0-only
name: OpenWrt packages

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdk:
    name: ${{ matrix.target }} ${{ matrix.openwrt }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
    strategy:
      fail-fast: false
      matrix:
        # A module fits one target of one exact release.
        target:
          - bcm27xx-bcm2709
          - bcm27xx-bcm2710
          - bcm27xx-bcm2711
          - ipq40xx-generic
          - ipq806x-generic
          - mediatek-mt7622
          - mvebu-cortexa53
          - mvebu-cortexa72
          - mvebu-cortexa9
          - qualcommax-ipq807x
          - rockchip-armv8
          - x86-64
        openwrt: [23.05.5, 24.10.4, 25.12.5]
        # qualcommax has that name from 24.10.
        exclude:
          - {target: qualcommax-ipq807x, openwrt: 23.05.5}
        include:
          - {target: ipq807x-generic, openwrt: 23.05.5}
          - {target: bcm27xx-bcm2712, openwrt: 24.10.4}
          - {target: bcm27xx-bcm2712, openwrt: 25.12.5}
          - {target: qualcommax-ipq60xx, openwrt: 25.12.5}
    env:
      SDK: ${{ matrix.target }}-${{ matrix.openwrt }}
    steps:
      - uses: actions/checkout@v4
      # The feed is the whole checkout, since its Makefile takes the sources from there.
      - uses: openwrt/gh-action-sdk@v11
        env:
          ARCH: ${{ env.SDK }}
          FEEDNAME: soekris
          PACKAGES: soekris luci-app-soekris
          NO_SHFMT_CHECK: 1
      - name: Collect the packages
        run: |
          mkdir packages
          for name in kmod-cpufreq-soekris soekrisctl luci-app-soekris; do
            find bin -name "${name}[-_]*.[ai]pk" -print -exec cp {} packages \; | grep .
          done
          tar -czf "soekris-openwrt-$SDK.tar.gz" -C packages .
      - uses: actions/upload-artifact@v4
        with:
          name: soekris-openwrt-${{ env.SDK }}
          path: packages/
      - if: github.event_name == 'release'
        run: gh release upload "$GITHUB_REF_NAME" "soekris-openwrt-$SDK.tar.gz" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
