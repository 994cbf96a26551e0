# SPDX-License-Identifier: GPL-2.0-only

include $(TOPDIR)/rules.mk
include $(INCLUDE_DIR)/kernel.mk

# In the tree: the sources are those around the feed. packaging/dist drops such paragraphs.
SOEKRIS_TOP:=$(realpath $(CURDIR)/../../..)
SOEKRIS_SOURCES:=$(addprefix $(SOEKRIS_TOP)/,COPYING Kbuild VERSION gov_soekris.c gov_soekris.h \
	core kernel tools)
PKG_FILE_DEPENDS:=$(SOEKRIS_SOURCES)

# The targets whose kernel has CONFIG_CPU_FREQ, for which OpenWrt has no symbol of its own.
SOEKRIS_TARGETS:=airoha_an7581 airoha_an7583 at91_sama7 bcm27xx imx ipq40xx ipq806x ipq807x \
	layerscape mediatek_filogic mediatek_mt7622 mediatek_mt7623 mvebu omap qoriq qualcommax \
	qualcommbe realtek_rtl838x realtek_rtl839x rockchip starfive stm32 sunxi tegra x86 zynq

PKG_NAME:=soekris
PKG_VERSION:=$(shell cat $(SOEKRIS_TOP)/VERSION)
PKG_RELEASE:=1
PKG_LICENSE:=GPL-2.0-only
PKG_LICENSE_FILES:=COPYING
PKG_MAINTAINER:=The soekris developers <developers@soekris.example>

include $(INCLUDE_DIR)/package.mk

define KernelPackage/cpufreq-soekris
  SUBMENU:=Other modules
  TITLE:=soekris CPU frequency governor
  DEPENDS:=@($(subst $(space),||,$(addprefix TARGET_,$(SOEKRIS_TARGETS))))
  FILES:=$(PKG_BUILD_DIR)/cpufreq_soekris.ko
  AUTOLOAD:=$(call AutoProbe,cpufreq_soekris)
endef

define KernelPackage/cpufreq-soekris/description
  A cpufreq governor that raises the clock in one step when a CPU saturates,
  counts packet processing as load, and never selects a skipped frequency.
endef

define Package/soekrisctl
  SECTION:=utils
  CATEGORY:=Utilities
  TITLE:=Control program and service for the soekris governor
  DEPENDS:=+kmod-cpufreq-soekris
endef

define Package/soekrisctl/description
  Turns the soekris governor on, shows what it does, and finds a CPU that is
  stuck slow. The service applies /etc/config/soekris.
endef

define Package/soekrisctl/conffiles
/etc/config/soekris
endef

# In the tree: there is no tarball to unpack.
define Build/Prepare
	$(INSTALL_DIR) $(PKG_BUILD_DIR)
	$(CP) $(SOEKRIS_SOURCES) $(PKG_BUILD_DIR)/
	$(FIND) $(PKG_BUILD_DIR) -name '*.o' -delete
	$(MAKE) -C $(PKG_BUILD_DIR)/tools clean
endef

define Build/Compile
	grep -qx CONFIG_CPU_FREQ=y $(LINUX_DIR)/.config || \
		{ echo "soekris: this target's kernel has no cpufreq" >&2; exit 1; }
	$(KERNEL_MAKE) M="$(PKG_BUILD_DIR)" modules
	$(MAKE) -C $(PKG_BUILD_DIR)/tools CC="$(TARGET_CC)" CFLAGS="$(TARGET_CFLAGS)" \
		CPPFLAGS="$(TARGET_CPPFLAGS)" LDFLAGS="$(TARGET_LDFLAGS)"
endef

SOEKRIS_OVERVIEW:=/www/luci-static/resources/view/status/include

# files/missing.keep lists all that is called soekris-missing.
define Package/soekrisctl/install
	$(INSTALL_DIR) $(1)/usr/sbin $(1)/etc/config $(1)/etc/init.d
	$(INSTALL_BIN) $(PKG_BUILD_DIR)/tools/soekrisctl $(1)/usr/sbin/
	$(INSTALL_CONF) ./files/soekris.config $(1)/etc/config/soekris
	$(INSTALL_BIN) ./files/soekris.init $(1)/etc/init.d/soekris

	$(INSTALL_DIR) $(1)/etc/profile.d $(1)/etc/rc.d $(1)/lib/upgrade/keep.d $(1)/usr/libexec \
		$(1)/usr/share/rpcd/acl.d $(1)$(SOEKRIS_OVERVIEW)
	$(INSTALL_BIN) ./files/missing.sh $(1)/usr/libexec/soekris-missing
	$(LN) ../../usr/libexec/soekris-missing $(1)/etc/profile.d/soekris-missing.sh
	$(LN) ../../usr/libexec/soekris-missing $(1)/etc/rc.d/S99soekris-missing
	$(INSTALL_DATA) ./files/missing.keep $(1)/lib/upgrade/keep.d/soekris-missing
	$(INSTALL_DATA) ./files/missing.json $(1)/usr/share/rpcd/acl.d/soekris-missing.json
	$(INSTALL_DATA) ./files/missing.js $(1)$(SOEKRIS_OVERVIEW)/05_soekris-missing.js
endef

$(eval $(call KernelPackage,cpufreq-soekris))
$(eval $(call BuildPackage,soekrisctl))
