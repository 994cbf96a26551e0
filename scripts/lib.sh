# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What every host-side script needs: the tree, the cache, and messages.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${SOEKRIS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/soekris}
JOBS=${JOBS:-$(nproc)}
export TOP CACHE JOBS

# A calling make must not pass its flags or its target to the builds here.
unset MAKEFLAGS MFLAGS MAKELEVEL KDIR ARCH CROSS_COMPILE

say() {
	echo "== $*" >&2
}

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# module_files: what a build of the module reads, relative to the tree.
module_files() (
	cd "$TOP" && printf '%s\n' Kbuild VERSION gov_soekris.[ch] {core,kernel}/*.[ch]
)

# copy_module DIRECTORY
copy_module() {
	module_files | tar -cC "$TOP" -T - | tar -xC "$1"
}

# digest: a short name for the text on standard input.
digest() {
	sha256sum | cut -c1-12
}

# quietly LOG COMMAND...: show the end of the output only if COMMAND fails.
quietly() {
	local log=$1

	shift
	"$@" >"$log" 2>&1 && return
	tail -n 40 "$log" >&2
	die "failed: $* (the whole output is in $log)"
}

# lock NAME: keep other runs out of a part of the cache until this shell ends.
lock() {
	local fd

	mkdir -p "$CACHE/locks"
	exec {fd}>"$CACHE/locks/${1//\//-}"
	flock "$fd"
}

# cross_prefix ARCH: the toolchain for a Debian architecture.
cross_prefix() {
	case $1 in
	amd64 | i386) echo x86_64-linux-gnu- ;;
	armhf) echo arm-linux-gnueabihf- ;;
	arm64) echo aarch64-linux-gnu- ;;
	mipsel) echo mipsel-linux-gnu- ;;
	*) die "no toolchain is known for $1" ;;
	esac
}

# kernel_arch ARCH: Kbuild's name for a Debian architecture.
kernel_arch() {
	case $1 in
	amd64) echo x86_64 ;;
	armhf) echo arm ;;
	mipsel) echo mips ;;
	*) echo "$1" ;;
	esac
}
