# SPDX-License-Identifier: GPL-2.0-only
# Packages and the manual, which all land under build/.

BUILD ?= build
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system

dkms_dir = $(DESTDIR)/usr/src/soekris-$(shell cat VERSION)

# The address reaches the script as it was typed, and neither make nor the shell expands it.
unexport URL
dist: export DIST_URL = $(value URL)
dist: ## a source tarball, in build/; with URL=, also an OpenWrt feed that fetches it from there
	@packaging/dist $(BUILD) $(if $(filter command environment,$(origin URL)),"$$DIST_URL")

deb: ## Debian packages, in build/deb/
	@packaging/build deb build/deb

rpm: ## RPM packages, in build/rpm/
	@packaging/build rpm build/rpm

arch: ## Arch packages and their PKGBUILD, in build/arch/
	@packaging/build arch build/arch

docs: ## the manual, in build/html/
	@command -v sphinx-build >/dev/null || scripts/deps python3-sphinx
	sphinx-build -q -E -W --keep-going -d $(BUILD)/doctrees Documentation $(BUILD)/html

test-packages: ## install, reboot, upgrade and purge in a Debian guest (slow; needs root)
	@tests/packages/lifecycle

install-service: ## install soekrisctl, its unit and configuration; uninstall-service undoes it
	$(MAKE) -C tools install PREFIX="$(PREFIX)"
	install -D -m 644 -t "$(DESTDIR)$(UNITDIR)" packaging/systemd/soekris.service
	[ -e "$(DESTDIR)/etc/soekris.conf" ] || \
		install -D -m 644 -t "$(DESTDIR)/etc" tools/soekris.conf

uninstall-service:
	$(MAKE) -C tools uninstall PREFIX="$(PREFIX)"
	rm -f "$(DESTDIR)$(UNITDIR)/soekris.service"

# What each distribution's DKMS package holds.
install-dkms-source:
	install -D -m 644 -t "$(dkms_dir)" dkms.conf Kbuild VERSION gov_soekris.[ch]
	install -D -m 644 -t "$(dkms_dir)/core" core/*.[ch]
	install -D -m 644 -t "$(dkms_dir)/kernel" kernel/*.[ch]

.PHONY: dist deb rpm arch docs test-packages install-service uninstall-service install-dkms-source
