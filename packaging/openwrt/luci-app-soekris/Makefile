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

# luci.mk installs only files that lie beside the Makefile, so a tarball's need these rules.
ifdef PKG_SOURCE
PKG_UNPACK=$(TAR) -C $(PKG_BUILD_DIR) -xzf $(DL_DIR)/$(PKG_SOURCE) --strip-components=4 \
	soekris-$(PKG_VERSION)/packaging/openwrt/luci-app-soekris

override define Package/luci-app-soekris/install
	$(INSTALL_DIR) $(1)$(HTDOCS)
	$(CP) $(PKG_BUILD_DIR)/htdocs/* $(1)$(HTDOCS)/
	$(if $(CONFIG_LUCI_JSMIN),$(call JsMin,$(1)$(HTDOCS)/))
	$(CP) $(PKG_BUILD_DIR)/root/* $(1)/
endef
endif

include $(TOPDIR)/feeds/luci/luci.mk

# OpenWrt finds packages by the words "call BuildPackage", which luci.mk has for this one.
