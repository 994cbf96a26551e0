# SPDX-License-Identifier: GPL-2.0-only

include $(TOPDIR)/rules.mk

PKG_VERSION:=$(shell cat $(realpath $(CURDIR)/../../..)/VERSION)
PKG_RELEASE:=1
PKG_LICENSE:=GPL-2.0-only
PKG_MAINTAINER:=The soekris developers <developers@soekris.example>

LUCI_TITLE:=LuCI page for the soekris CPU frequency governor
LUCI_DEPENDS:=+luci-base +soekrisctl
LUCI_MAINTAINER:=$(PKG_MAINTAINER)
LUCI_URL:=

include $(TOPDIR)/feeds/luci/luci.mk

# OpenWrt finds packages by the words "call BuildPackage", which luci.mk has for this one.
