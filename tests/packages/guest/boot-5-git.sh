# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Starts afresh

test_dkms_installs_from_a_git_url() {
	# Only to spare the emulated compiler.
	export KCFLAGS=-g0 CFLAGS=-O0
	git clone file:///payload/soekris.git soekris
	cd soekris || exit
	dkms add .
	dkms build "soekris/$(cat VERSION)"
	dkms install "soekris/$(cat VERSION)"
	make install-service
	echo "$EDIT" >>/etc/soekris.conf
	systemctl enable --now soekris
	expect governor "$(governor)" soekris
	# Nothing may depend on the clone.
	mv ~/soekris ~/clone
}
