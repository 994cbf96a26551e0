# SPDX-License-Identifier: GPL-2.0-only
# What the feed's Makefiles use of OpenWrt's package.mk and luci.mk. It downloads only file://.

CP := cp -fpR
LN := ln -sf
TAR := tar
FIND := find
INSTALL_DIR := install -d -m 755
INSTALL_BIN := install -m 755
INSTALL_DATA := install -m 644
INSTALL_CONF := install -m 600
HTDOCS := /www

DL_DIR := $(OUT)/dl
PKG_BUILD_DIR := $(OUT)/build/$(PKG_NAME)-$(PKG_VERSION)
PKG_UNPACK ?= $(TAR) -C $(PKG_BUILD_DIR)/.. -xzf $(DL_DIR)/$(PKG_SOURCE)
Build/Prepare = $(PKG_UNPACK)

install: prepare
	[ ! -d $(PKG_BUILD_DIR)/tools ] || touch $(PKG_BUILD_DIR)/tools/soekrisctl
	$(call Package/$(PACKAGE)/install,$(OUT)/root)

prepare:
	mkdir -p $(DL_DIR) $(PKG_BUILD_DIR)
ifdef PKG_SOURCE
	cp $(PKG_SOURCE_URL:file://%=%)/$(PKG_SOURCE) $(DL_DIR)
	echo "$(PKG_HASH)  $(DL_DIR)/$(PKG_SOURCE)" | sha256sum --check --quiet
endif
	$(Build/Prepare)
